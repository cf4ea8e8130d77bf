// Tiles of a surface in shared memory, for kernels that read around each pixel. Columns count samples, not pixels.
#pragma once

#include "surface.h"

// nearest_sample returns x or, if that is outside a row, the same lane of the pixel at that end.
DEVICE int nearest_sample(int x, int length, int samples) {
  if (x < 0) return (x + 1) % samples + samples - 1;
  return x < length ? x : length - samples + x % samples;
}

DEVICE int nearest_row(int y, Surface s) { return min(max(y, 0), s.height - 1); }

// A Tile is one block's part of a surface, and the pixels up to reach away from it. Blocks are numbered along x, then y.
template <class T, int S, int rows, int reach> struct Tile {
  static constexpr int threads = 256, width = 128, per_vector = 16 / sizeof(T);
  // The margin is rounded up, so that vectors stay aligned.
  static constexpr int margin = (reach * S + per_vector - 1) / per_vector * per_vector;
  static constexpr int all_rows = rows + 2 * reach, vectors = (width + 2 * margin) / per_vector;

  int left = block_x() * width, top = block_y() * rows;

  // fetch copies the tile to rows of memory that are pitch vectors apart, and waits for the whole block.
  // Past the edges of s, the edge pixel repeats.
  template <int pitch> DEVICE void fetch(Words4 (&memory)[all_rows][pitch], Surface s) const {
    constexpr int turns = (all_rows * vectors + threads - 1) / threads;
    int start = left - margin, length = s.width * S;
    auto row = [&](u32 i) { return s.row<T>(nearest_row(top - reach + (int)(i / vectors), s)); };
    if (start >= 0 && left + width + margin <= length && ((u64)s.data | s.stride) % 16 == 0) {
      Words4 held[turns];
      UNROLL for (int turn = 0; turn < turns; turn++) {
        u32 i = min(turn * threads + thread_index(), all_rows * vectors - 1);
        held[turn] = read((const Words4*)(row(i) + start) + i % vectors);
      }
      UNROLL for (int turn = 0; turn < turns; turn++) {
        if (u32 i = turn * threads + thread_index(); i < all_rows * vectors) memory[i / vectors][i % vectors] = held[turn];
      }
    } else {
      NO_UNROLL for (u32 i = thread_index(); i < all_rows * vectors; i += threads) {
        int x = start + i % vectors * per_vector;
        Run<T, per_vector> run;
        if (x >= 0 && x + per_vector <= length) {
          run = run.load(row(i) + x);
        } else {
          UNROLL for (int j = 0; j < per_vector; j++) run.set(j, row(i)[nearest_sample(x + j, length, S)]);
        }
        memory[i / vectors][i % vectors] = Words4{run.words[0], run.words[1], run.words[2], run.words[3]};
      }
    }
    sync_block();
  }
};
