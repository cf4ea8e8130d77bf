// The passes of a correlation, which the tensor-core and the dot-product kernels both follow.
#pragma once

#include "direct.h"

constexpr int cross_height = 64;  // of a tile

// A Pass correlates one part of a table of bytes with one plane, or with one byte of the product of two.
struct Pass {
  int plane, times;  // times is −1 for none
  int product_shift;
  int sum_shift;  // what the sums so far are shifted left by, first
  int x, y;       // of the part, in the pattern
  int columns;    // of the banded matrix that each row of the part makes, in the kernel's unit
  int rows;       // padded to the kernel's unit
  int table;      // in vectors
};

struct CrossArgs {
  Planes frame;
  Sums sums;
  const Pass* passes;
  const Words4* table;
  const int* starts;  // plane z of the sums takes the passes from starts[z] up to starts[z + 1]
};

// Every eighth row moves on by a vector, so that rows eight apart fall in different banks.
constexpr int row_offset(int y) { return (y * tile_vectors + y / 8) * 16; }
constexpr int cross_tile_bytes = row_offset(cross_height + pass_height);

template <int threads> DEVICE void stage_pass(u8* tile, const Planes& frame, const Pass& pass, int vectors) {
  int left = block_x() * tile_width + pass.x, top = block_y() * cross_height + pass.y, rows = cross_height + pass.rows;
  auto put = [&](int x, int y, Words4 v) { *(Words4*)(tile + row_offset(y) + x) = v; };
  sync_block();
  if (pass.times < 0) {
    stage<threads>(vectors, rows, [&](int x, int y) { return frame.vector(pass.plane, left + x, top + y); }, put);
  } else {
    NO_UNROLL for (int i = thread_index(); i < vectors * rows; i += threads) {
      int x = i % vectors * 16, y = i / vectors;
      Words4 a = frame.vector(pass.plane, left + x, top + y), b = frame.vector(pass.times, left + x, top + y), product = {};
      UNROLL for (int k = 0; k < 16; k++) {
        int word = k / 4, shift = k % 4 * 8;
        product[word] |= ((a[word] >> shift & 255) * (b[word] >> shift & 255) >> pass.product_shift & 255) << shift;
      }
      put(x, y, product);
    }
  }
  sync_block();
}
