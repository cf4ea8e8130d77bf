// What the kernels of the direct matcher share. They work on planes of single bytes, a tile at a time, and leave
// planes of 32-bit sums, which the host has made sure cannot overflow.
#pragma once

#include "score.h"
#include "surface.h"

// A block's tile is 128 positions wide, and a pass takes a part of the pattern of at most 128×64.
constexpr int tile_width = 128, pass_height = 64;
constexpr int tile_vectors = 16;  // the most that a row of pixels under a tile takes

// The frame's byte planes lie one under another. Their rows are aligned, and readable up to whole vectors.
struct Planes {
  Surface first;

  // vector returns 16 bytes from x, a multiple of 16. Past the frame they may be anything.
  DEVICE Words4 vector(int plane, int x, int y) const {
    if (x >= first.width || y >= first.height) return Words4{};
    return read((const Words4*)(first.row<u8>(plane * first.height + y) + x));
  }
};

// Sums are the planes of results, one under another. Their rows are padded to whole tiles.
struct Sums {
  u32* data;
  int pitch, height;

  DEVICE u32* at(int plane, int x, int y) const { return data + (i64)(plane * height + y) * pitch + x; }
};

// An Outlet turns sums into scores.
struct Outlet {
  Surface scores;
  Sums cross;  // of pattern × frame: plane k counts 256^k times
  Scoring scoring;
  int cross_planes;
  float plain_below;  // lower scores need neither the polarity nor their spreads kept

  // put stores four scores. squares holds the sums of low × low bytes and, for two bytes, of low × high and high × high.
  template <int colors, int products> DEVICE void put(int x, int y, const Words4 (&sums)[colors], const Words4 (&squares)[products]) const {
    if (x >= scores.width || y >= scores.height) return;
    constexpr bool narrow = products == 1;
    u64 product[4] = {}, square[4];
    const u32* first = cross.at(0, x, y);
    UNROLL for (int p = 0; p < (narrow ? 2 : 3); p++) {
      if (p > 0 && p >= cross_planes) break;
      Words4 plane = read((const Words4*)(first + p * cross.pitch * cross.height));
      UNROLL for (int i = 0; i < 4; i++) product[i] += (u64)plane[i] << 8 * p;
    }
    UNROLL for (int i = 0; i < 4; i++) {
      square[i] = squares[0][i];
      if constexpr (!narrow) square[i] += ((u64)squares[1][i] << 9) + ((u64)squares[2][i] << 16);
    }

    // This is integer_score, made short: these sums are so small that its terms fit 63 bits, and 53 for 8-bit frames.
    auto rounded = [](u64 term) { return narrow ? (float)(i64)term : round_term((i64)term); };
    Run<float, 4> out;
    if (scoring.method == sqdiff) {
      UNROLL for (int i = 0; i < 4; i++) out.set(i, rounded(square[i] - 2 * product[i] + scoring.squares));
    } else {
      u32 count = scoring.method == zncc ? scoring.count : 1, centered = scoring.method == zncc ? ~0u : 0;
      Words4 spreads;
      UNROLL for (int i = 0; i < 4; i++) {
        u64 numerator = product[i] * count, spread = square[i] * count;
        UNROLL for (int c = 0; c < colors; c++) {
          u64 sum = sums[c][i] & centered;
          numerator -= sum * (u32)scoring.sums[c], spread -= sum * sum;
        }
        spreads[i] = bits<u32>(rounded(spread));
        out.set(i, normalize(scoring, rounded(numerator), rounded(spread)));
      }
      if (__builtin_expect(__builtin_fmaxf(__builtin_fmaxf(out[0], out[1]), __builtin_fmaxf(out[2], out[3])) >= plain_below, 0)) {
        UNROLL for (int i = 0; i < 4; i++) out.words[i] = bits<u32>(polarize(scoring, out[i]));
        // Spreads are kept only for the library's own maps, whose rows are aligned and padded.
        if (scoring.spreads.offset != 0) scoring.spreads.keep(scores.row<float>(y) + x, spreads);
      }
    }
    out.store(scores.row<float>(y) + x, scores.width - x);
  }
};

// stage fills the first rows and vectors of a tile, with several loads in flight for each thread.
template <int threads, class Fetch, class Put> DEVICE void stage(int vectors, int rows, Fetch fetch, Put put) {
  constexpr int per_row = tile_vectors, step = threads / per_row, batch = 1024 / threads;
  int x = thread_index() % per_row * 16;
  if (x >= vectors * 16) return;
  NO_UNROLL for (int y = thread_index() / per_row; y < rows; y += batch * step) {
    Words4 fetched[batch];
    UNROLL for (int i = 0; i < batch; i++) fetched[i] = y + i * step < rows ? fetch(x, y + i * step) : Words4{};
    UNROLL for (int i = 0; i < batch; i++) {
      if (y + i * step < rows) put(x, y + i * step, fetched[i]);
    }
  }
}
