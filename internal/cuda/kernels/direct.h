// What the kernels of the direct matcher share. They work on planes of single bytes, a tile at a time, and leave
// planes of 32-bit sums, which the host has made sure cannot overflow.
#pragma once

#include "surface.h"

// A block's tile is 128 positions wide, and a pass takes a part of the pattern of at most 128×64.
constexpr int tile_width = 128, pass_height = 64;
// The bytes in a row of a tile in shared memory.
constexpr int tile_pitch = 256;

// The frame's byte planes lie one under another. Their rows are aligned, and readable up to whole vectors.
struct Planes {
  Surface first;

  // vector returns 16 bytes from x, a multiple of 16. Left of the frame they are zeros; past it they may be anything.
  DEVICE Words4 vector(int plane, int x, int y) const {
    if (x < 0 || x >= first.width || y >= first.height) return Words4{};
    return read((const Words4*)(first.row<u8>(plane * first.height + y) + x));
  }
};

// Sums are the planes of results, one under another. Their rows are padded to whole tiles.
struct Sums {
  u32* data;
  int pitch, height;

  DEVICE u32* at(int plane, int x, int y) const { return data + (i64)(plane * height + y) * pitch + x; }
};

// stage fills the first rows and vectors of a tile, with several loads in flight for each thread.
template <int threads, class Fetch, class Put> DEVICE void stage(int vectors, int rows, Fetch fetch, Put put) {
  constexpr int per_row = tile_pitch / 16, step = threads / per_row, batch = 1024 / threads;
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
