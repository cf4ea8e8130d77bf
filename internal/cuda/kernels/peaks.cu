// Finds the positions of a score map that are no worse than their eight neighbours, and writes them to host memory.
#include "surface.h"

constexpr int peak_threads = 512;

// The twin of backend.Peak.
struct alignas(16) Peak {
  u64 rank;
  float score, left, right, above, below, unused;
};

struct PeakArgs {
  Surface scores;
  u64 first, last;  // ranks
  Peak* peaks;
  u64* found;
  u32* counters;  // of finished blocks and of peaks: zeros before and after
  u32 room;
  float sign;  // makes better scores lower
};

// The twin of backend.Grade.
DEVICE u32 grade(float cost) {
  u32 v = bits<u32>(cost + 0.0f);
  return (int)v < 0 ? ~v : v | 1u << 31;
}

DEVICE void consider(const PeakArgs& args, int x, int y) {
  const Surface& s = args.scores;
  float near[3][3];
  UNROLL for (int i = 0; i < 9; i++) {
    near[i / 3][i % 3] = s.row<float>(min(max(y + i / 3 - 1, 0), s.height - 1))[min(max(x + i % 3 - 1, 0), s.width - 1)];
  }
  float cost = near[1][1] * args.sign;
  u64 rank = (u64)grade(cost) << 32 | (u32)(y * s.width + x);
  bool wanted = rank >= args.first && rank <= args.last;
  UNROLL for (int i = 0; i < 9; i++) wanted &= cost <= near[i / 3][i % 3] * args.sign;
  if (!wanted) return;
  u32 slot = atomic_add(&args.counters[1], 1);
  if (slot >= args.room) return;
  args.peaks[slot] = {rank, near[1][1], near[1][0], near[1][2], near[0][1], near[2][1], 0};
  fence_for_host();  // which reads the peaks as soon as it sees their number
}

KERNEL(peaks, PeakArgs, peak_threads) {
  constexpr int n = 8;
  u32 worst = args.last >> 32;
  each_cell<peak_threads>((args.scores.width + n - 1) / n, args.scores.height, [&](int column, int y) {
    int x = column * n, count = args.scores.width - x;
    auto run = Run<float, n>::load(args.scores.row<float>(y) + x, count);
    u32 passing = 0;
    UNROLL for (int i = 0; i < n; i++) passing |= (i < count && grade(run[i] * args.sign) <= worst) << i;
    NO_UNROLL for (; passing; passing >>= 1, x++) {
      if (passing & 1) consider(args, x, y);
    }
  });
  if (is_last_block(&args.counters[0]) && thread_index() == 0) *args.found = atomic_exchange(&args.counters[1], 0);
}
