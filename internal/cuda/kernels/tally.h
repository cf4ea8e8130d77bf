// Reductions over a surface. The last block to finish merges all blocks' totals, in order, and writes them to host memory.
#pragma once

#include "surface.h"

constexpr int tally_threads = 512;

// A Tally is the totals for one lane. The sums are u64 for integer samples and double for floats.
template <class T> struct alignas(16) Tally {
  using Sum = Either<is_float<T>, double, u64>;
  Sum sum = 0, squares = 0;
  float low = infinity, high = -infinity;
  u32 saturated = 0, count = 0;  // count is of the samples added; the integer moments, which add all, leave it

  DEVICE void merge(const Tally& t) {
    sum += t.sum, squares += t.squares, saturated += t.saturated, count += t.count;
    low = min(low, t.low), high = max(high, t.high);
  }
};

template <bool full, class T> DEVICE Tally<T> across_warp(Tally<T> t) {
  t.sum = warp_sum(t.sum);
  if (is_float<T> || !full) t.count = warp_sum(t.count);
  if (full) {
    t.squares = warp_sum(t.squares), t.saturated = warp_sum(t.saturated);
    t.low = across_warp(t.low, [](float a, float b) { return min(a, b); });
    t.high = across_warp(t.high, [](float a, float b) { return max(a, b); });
  }
  return t;
}

struct TallyArgs {
  Surface src;
  Words4* partial;   // a tally for each lane of each block
  Tally<u8>* total;  // for each lane, and in truth for any type of sample
  u32* arrivals;
  double center[4];
  float white;
};

// merge_block stores the merged tallies of a block's threads. Unless full, it passes over all but the sums and counts.
template <bool full, class T, int lanes> DEVICE void merge_block(const Tally<T> (&tallies)[lanes], Words4* out) {
  constexpr int warps = tally_threads / 32;
  SHARED Words4 memory[warps][lanes][2];
  auto by_warp = (Tally<T>(*)[lanes])memory;
  int thread = thread_index();
  UNROLL for (int c = 0; c < lanes; c++) {
    Tally<T> t = across_warp<full>(tallies[c]);
    if (thread % 32 == 0) by_warp[thread / 32][c] = t;
  }
  sync_block();
  if (int c = thread / 32; c < lanes) {
    Tally<T> t = across_warp<full>(thread % 32 < warps ? by_warp[thread % 32][c] : Tally<T>{});
    if (thread % 32 == 0) ((Tally<T>*)out)[c] = t;
  }
}

template <bool full, class T, int lanes> DEVICE void publish(Tally<T> (&tallies)[lanes], const TallyArgs& args) {
  merge_block<full>(tallies, args.partial + block_x() * 2 * lanes);
  if (!is_last_block(args.arrivals)) return;
  Tally<T> blocks[lanes];
  NO_UNROLL for (int block = thread_index(); block < blocks_x(); block += tally_threads) {
    UNROLL for (int c = 0; c < lanes; c++) blocks[c].merge(((const Tally<T>*)args.partial)[block * lanes + c]);
  }
  merge_block<full>(blocks, (Words4*)args.total);
}

// MEASURE defines the kernels of a file that has a template measure<T, S, full>.
#define MEASURE(T, S)                                                                 \
  KERNEL(sums_##T##x##S, TallyArgs, tally_threads, 2) { measure<T, S, false>(args); } \
  KERNEL(moments_##T##x##S, TallyArgs, tally_threads, 2) { measure<T, S, true>(args); }
