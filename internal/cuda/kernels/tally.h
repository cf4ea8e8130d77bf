// Reductions over a surface. Each block writes its own totals straight to host memory, where they are merged in order.
#pragma once

#include "surface.h"

constexpr int tally_threads = 512;

// A Tally is one block's totals for one lane. The sums are u64 for integer samples and double for floats.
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

struct TallyArgs {
  Surface src;
  void* tallies;  // one for each lane of each block
  double center[4];
  float white;
};

// publish merges the tallies of a block's threads. Unless full, it passes over all but the sums and counts.
template <bool full, class T, int lanes> DEVICE void publish(Tally<T> (&tallies)[lanes], void* out) {
  SHARED Words4 memory[tally_threads / 32][lanes][2];
  auto warps = (Tally<T>(*)[lanes])memory;
  int thread = thread_index();
  UNROLL for (int c = 0; c < lanes; c++) {
    Tally<T> t = tallies[c];
    t.sum = warp_sum(t.sum), t.count = warp_sum(t.count);
    if (full) {
      t.squares = warp_sum(t.squares), t.saturated = warp_sum(t.saturated);
      t.low = across_warp(t.low, [](float a, float b) { return min(a, b); });
      t.high = across_warp(t.high, [](float a, float b) { return max(a, b); });
    }
    if (thread % 32 == 0) warps[thread / 32][c] = t;
  }
  sync_block();
  if (thread < lanes) {
    Tally<T> total;
    for (int w = 0; w < tally_threads / 32; w++) total.merge(warps[w][thread]);
    warps[0][thread] = total;
  }
  sync_block();
  // Neighbouring threads' stores cross the bus as one packet.
  if (thread < 2 * lanes) ((Words4*)out)[block_x() * 2 * lanes + thread] = memory[0][thread / 2][thread % 2];
}
