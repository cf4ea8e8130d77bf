// Finds the positions of a score map that are no worse than their eight neighbours, and hands them to the host.
#include "score.h"
#include "surface.h"

constexpr int peak_threads = 512, describe_threads = 512;

struct PeakArgs {
  Surface scores;
  u64 first, last;  // ranks
  u64* peaks;
  u32* counters;  // of finished blocks, and of peaks; zeros before the launch
  u32 room;
  float sign;  // makes better scores lower
};

// The twin of backend.Grade.
DEVICE u32 grade(float cost) {
  u32 v = bits<u32>(cost + 0.0f);
  return (int)v < 0 ? ~v : v | 1u << 31;
}

DEVICE float nearest_score(const Surface& s, int x, int y) { return s.row<float>(min(max(y, 0), s.height - 1))[min(max(x, 0), s.width - 1)]; }

template <class Keep> DEVICE void consider(const PeakArgs& args, int x, int y, Keep keep) {
  float costs[9];
  UNROLL for (int i = 0; i < 9; i++) costs[i] = nearest_score(args.scores, x + i % 3 - 1, y + i / 3 - 1) * args.sign;
  u64 rank = (u64)grade(costs[4]) << 32 | (u32)(y * args.scores.width + x);
  bool wanted = rank >= args.first && rank <= args.last;
  UNROLL for (int i = 0; i < 9; i++) wanted &= costs[4] <= costs[i];
  if (!wanted) return;
  if (u32 slot = atomic_add(&args.counters[1], 1); slot < args.room) args.peaks[slot] = rank, keep(slot, (u32)rank);
}

constexpr int run_length = 8;

// find_in_run calls keep(slot, position) for each peak that there is room for, among the scores from x on.
template <class Keep> DEVICE void find_in_run(const PeakArgs& args, int x, int y, Keep keep) {
  int count = args.scores.width - x;
  auto run = Run<float, run_length>::load(args.scores.row<float>(y) + x, count);
  u32 passing = 0, worst = args.last >> 32;
  UNROLL for (int i = 0; i < run_length; i++) passing |= (i < count && grade(run[i] * args.sign) <= worst) << i;
  if (!passing) return;
  // The neighbours that are at hand rule most out.
  UNROLL for (int i = 1; i < run_length; i++) {
    float before = run[i - 1] * args.sign, after = run[i] * args.sign;
    if (i < count) passing &= ~((before < after) << i | (after < before) << (i - 1));
  }
  NO_UNROLL for (; passing; passing &= passing - 1) consider(args, x + __builtin_ctz(passing), y, keep);
}

// peaks leaves them on the device, for describe.
KERNEL(peaks, PeakArgs, peak_threads) {
  each_cell<peak_threads>((args.scores.width + run_length - 1) / run_length, args.scores.height,
                          [&](int column, int y) { find_in_run(args, column * run_length, y, [](u32, u32) {}); });
}

// find_in_marked is find_in_run for the pieces that are marked. Blocks take them in turn, since they come in clumps, and a
// warp has a lane for each run of one.
template <class Keep> DEVICE void find_in_marked(const PeakArgs& args, const Spreads& spreads, u32 pieces, Keep keep) {
  SHARED u32 marked[peak_threads], count;
  constexpr int run_bytes = run_length * sizeof(float);
  u32 in_row = args.scores.stride / run_bytes, before = (u64)args.scores.data % piece_bytes / run_bytes;
  NO_UNROLL for (u32 first = block_x(); first < pieces; first += blocks_x() * peak_threads) {
    u32 piece = first + thread_index() * blocks_x();
    bool is_marked = piece < pieces && spreads.marks[piece] == spreads.serial;
    if (thread_index() == 0) count = 0;
    sync_block();
    if (is_marked) marked[atomic_add(&count, 1)] = piece;
    sync_block();
    NO_UNROLL for (u32 i = thread_index() / 32; i < count; i += peak_threads / 32) {
      u32 run = marked[i] * 32 + thread_index() % 32 - before, x = run % in_row * run_length, y = run / in_row;
      if (x < (u32)args.scores.width && y < (u32)args.scores.height) find_in_run(args, x, y, keep);
    }
    sync_block();
  }
}

constexpr int near_side = 2 * reach + 1;

// The twin of backend.Detail.
struct Detail {
  double variance;
  float near[near_side][near_side], unused;
};

constexpr int most_details = 1024;

struct ReportArgs {
  PeakArgs search;  // its peaks go to host memory
  Spreads spreads;
  u32 pieces;
  u64* found;
  Detail* details;  // for the first peaks, with each one's spread in place of its variance
};

// report_peaks does the work of peaks and describe at once, for a map whose spreads were kept.
KERNEL(report_peaks, ReportArgs, peak_threads) {
  SHARED u32 slots[most_details], positions[most_details], counts[2];  // of this block's peaks with details, and without
  const PeakArgs& search = args.search;
  int thread = thread_index(), lane = thread % 32;
  if (thread < 2) counts[thread] = 0;
  find_in_marked(search, args.spreads, args.pieces, [&](u32 slot, u32 position) {
    u32 i = atomic_add(&counts[slot >= most_details], 1);
    if (slot < most_details) slots[i] = slot, positions[i] = position;
  });
  if (counts[0] + counts[1] > 0) {
    // A warp writes a detail in one piece, a word for each lane, since each write crosses the bus.
    NO_UNROLL for (u32 i = thread / 32; i < counts[0]; i += peak_threads / 32) {
      int x = positions[i] % (u32)search.scores.width, y = positions[i] / (u32)search.scores.width, k = min(max(lane - 2, 0), near_side * near_side - 1);
      u64 spread = bits<u64>((double)*args.spreads.beside(search.scores.row<float>(y) + x));
      u32 near = bits<u32>(nearest_score(search.scores, x + k % near_side - reach, y + k / near_side - reach));
      if (lane < (int)sizeof(Detail) / 4) ((u32*)&args.details[slots[i]])[lane] = lane < 2 ? (u32)(spread >> 32 * lane) : near;
    }
    sync_block();
    if (thread == 0) fence_for_host();  // which reads the peaks as soon as it sees their number
  }
  if (is_last_block(&search.counters[0]) && thread == 0) *args.found = atomic_exchange(&search.counters[1], 0);
}

struct DescribeArgs {
  Surface scores, frame;
  Surface mask;  // its rows are padded with zeros to whole vectors
  i64 count;     // of the pixels that count
  int first_x, first_y;  // one of those
  const u64* peaks;
  u32* counters;  // of finished blocks, and of the peaks that were found; both are left zero
  u64* report;    // in host memory: the number of peaks, which is written last, and then their ranks
  Detail* details;
  u32 given;  // the number of peaks, if they were not just found
  u32 room;
  u32 most;  // with more peaks than this there are no details
};

// variance is called by a whole block, and only its first thread gets the answer.
template <class T, int S> DEVICE double variance(const DescribeArgs& args, int left, int top) {
  constexpr int n = 16 / sizeof(T), colors = S == 1 ? 1 : 3, warps = describe_threads / 32;
  using Sum = Either<is_float<T>, double, u64>;
  using Term = Either<is_float<T>, double, Either<sizeof(T) == 1, u32, u64>>;
  // Floats are measured from a sample of the window, so that a bright one with little contrast loses nothing.
  Term origin[colors] = {};
  if constexpr (is_float<T>) {
    UNROLL for (int c = 0; c < colors; c++) origin[c] = args.frame.row<T>(top + args.first_y)[(left + args.first_x) * S + c];
  }
  Sum totals[colors + 1] = {};  // each colour's sum, and then the squares
  u32 columns = (args.mask.width + n - 1) / n;
  NO_UNROLL for (u32 i = thread_index(); i < columns * args.mask.height; i += describe_threads) {
    int x = i % columns * n, y = i / columns;
    auto counts = Run<u8, n>::load_aligned(args.mask.row<u8>(y) + x);
    auto run = Run<T, n * S>::load(args.frame.row<T>(top + y) + (left + x) * S, (args.mask.width - x) * S);
    Term terms[colors + 1] = {};
    UNROLL for (int k = 0; k < n * colors; k++) {
      Term v = counts[k / colors] ? run[k / colors * S + k % colors] - origin[k % colors] : 0;
      terms[k % colors] += v, terms[colors] += v * v;
    }
    UNROLL for (int k = 0; k <= colors; k++) totals[k] += terms[k];
  }

  SHARED Sum by_warp[colors + 1][warps];
  int lane = thread_index() % 32, warp = thread_index() / 32;
  sync_block();
  UNROLL for (int k = 0; k <= colors; k++) {
    if (Sum total = warp_sum(totals[k]); lane == 0) by_warp[k][warp] = total;
  }
  sync_block();
  if (warp != 0) return 0;
  UNROLL for (int k = 0; k <= colors; k++) totals[k] = warp_sum(lane < warps ? by_warp[k][lane] : 0);
  if constexpr (is_float<T>) {
    double spread = totals[colors];
    UNROLL for (int c = 0; c < colors; c++) spread -= totals[c] * totals[c] / args.count;
    return spread > 0 && spread < infinity ? spread / args.count : 0;
  } else {
    i128 spread = (i128)args.count * totals[colors];
    UNROLL for (int c = 0; c < colors; c++) spread -= (i128)totals[c] * totals[c];
    return (double)round_term(spread) / (double)(args.count * args.count);
  }
}

// A block takes a peak at a time. Blocks that have none leave at once, and may come too late to see how many there were.
template <class T, int S> DEVICE void describe(const DescribeArgs& args) {
  SHARED u32 counted;
  int thread = thread_index();
  if (thread == 0) counted = args.counters[1];
  sync_block();
  u32 found = args.given + counted, kept = min(found, args.room), busy = min(max(kept, 1u), (u32)blocks_x());
  if ((u32)block_x() >= busy) return;
  NO_UNROLL for (u32 i = block_x() * describe_threads + thread; i < kept; i += busy * describe_threads) args.report[1 + i] = args.peaks[i];
  NO_UNROLL for (u32 i = block_x(); i < found && found <= args.most; i += busy) {
    u32 index = args.peaks[i], width = args.scores.width;
    int x = index % width, y = index / width, row = thread / near_side, column = thread % near_side;
    float near = row < near_side ? nearest_score(args.scores, x + column - reach, y + row - reach) : 0;
    if (double v = variance<T, S>(args, x, y); thread == 0) args.details[i].variance = v;
    if (row < near_side) args.details[i].near[row][column] = near;
  }
  sync_block();
  if (thread != 0) return;
  fence_for_host();  // which reads the rest as soon as it sees the number
  if (busy > 1) {
    if (atomic_add(&args.counters[0], 1) != busy - 1) return;
    fence_for_host();
  }
  args.counters[0] = args.counters[1] = 0;
  args.report[0] = found;
}

#define DESCRIBE(T, S) \
  KERNEL(describe_##T##x##S, DescribeArgs, describe_threads, 2) { describe<T, S>(args); }
EACH_FORMAT(DESCRIBE)
