// Makes a frame's pyramid, and sweeps one of its levels with probes.
#include "level.h"

struct ReduceArgs {
  Level dst, src;
};

DEVICE float blend(float a, float b, float c, float d) { return (a + d) * 0.125f + (b + c) * 0.375f; }

// reduce carries out a backend.Reduction, with a thread for each sample.
template <class T> DEVICE void reduce(const ReduceArgs& args) {
  const Surface& src = args.src.surface;
  Place at;
  if (!place_of(at, args.dst.surface.width, 1, args.dst.surface.height)) return;
  float* out = args.dst.at<float>(at.x, at.y, block_y());
  if (args.dst.halvings == args.src.halvings) {
    *out = *args.src.at<T>(at.x, at.y, block_y());
    return;
  }
  float near[4][4], columns[4];
  UNROLL for (int i = 0; i < 16; i++) {
    int x = max(0, min(2 * at.x - 1 + i % 4, src.width - 1)), y = max(0, min(2 * at.y - 1 + i / 4, src.height - 1));
    near[i / 4][i % 4] = *args.src.at<T>(x, y, block_y());
  }
  UNROLL for (int i = 0; i < 4; i++) columns[i] = blend(near[0][i], near[1][i], near[2][i], near[3][i]);
  float v = blend(columns[0], columns[1], columns[2], columns[3]);
  if (is_float<T> && !is_finite(v)) {
    float sum = 0, count = 0;
    UNROLL for (int i = 0; i < 16; i++) {
      if (is_finite(near[i / 4][i % 4])) sum += near[i / 4][i % 4], count++;
    }
    v = sum / count;
  }
  *out = v;
}

KERNEL(reduce_u8, ReduceArgs, run_threads) { reduce<u8>(args); }
KERNEL(reduce_u16, ReduceArgs, run_threads) { reduce<u16>(args); }
KERNEL(reduce_float, ReduceArgs, run_threads) { reduce<float>(args); }

// The twin of backend.Spot.
struct alignas(16) Spot {
  u16 x, y;
  float values[3];
};

constexpr int max_spots = 128;

struct Probe {
  Pose pose;
  int width, height, first_spot, spots;
};

struct SweepArgs {
  Level level;
  const Probe* probes;
  const Spot* spots;
  List seeds;
  i64 first;           // of the tasks: each is a tile for a probe, and a block takes one
  int columns, tiles;  // in a row of tiles, and in all
  float floor;
};

// A block scores a square of positions, and finds the seeds among all but its rim.
constexpr int sweep_threads = 256, tile = 32, rows_each = tile * tile / sweep_threads;

KERNEL(sweep, SweepArgs, sweep_threads) {
  struct alignas(8) Tap {
    int offset;
    float value;
  };
  SHARED Tap taps[3][max_spots];
  SHARED float scores[tile][tile];

  const Level& level = args.level;
  i64 task = args.first + block_x();
  const Probe& probe = args.probes[task / args.tiles];
  int index = task % args.tiles, left = index % args.columns * (tile - 2) - 1, top = index / args.columns * (tile - 2) - 1;
  int width = level.surface.width - probe.width + 1, height = level.surface.height - probe.height + 1, spots = probe.spots;
  if (left + 1 >= width || top + 1 >= height) return;

  if (thread_index() < spots) {
    Spot spot = args.spots[probe.first_spot + thread_index()];
    UNROLL for (int c = 0; c < 3; c++) taps[c][thread_index()] = {(int)(spot.y * (level.surface.stride / 4)) + spot.x, spot.values[c]};
  }
  sync_block();

  // At the border a position stands in for its missing neighbour.
  int column = thread_index() % tile, row = thread_index() / tile * rows_each;
  float cross[rows_each] = {}, spread[rows_each] = {};
  NO_UNROLL for (int c = 0; c < level.colors; c++) {
    const float* window[rows_each];
    float base[rows_each], sum[rows_each] = {}, squares[rows_each] = {};
    UNROLL for (int i = 0; i < rows_each; i++) {
      window[i] = level.at<float>(max(0, min(left + column, width - 1)), max(0, min(top + row + i, height - 1)), c);
      base[i] = window[i][taps[c][0].offset];
    }
    _Pragma("unroll 4") for (int s = 0; s < spots; s++) {
      Tap tap = taps[c][s];
      UNROLL for (int i = 0; i < rows_each; i++) {
        float v = window[i][tap.offset] - base[i];
        sum[i] += v, squares[i] = fused(v, v, squares[i]), cross[i] = fused(v, tap.value, cross[i]);
      }
    }
    UNROLL for (int i = 0; i < rows_each; i++) spread[i] += squares[i] - sum[i] * sum[i] / spots;
  }
  UNROLL for (int i = 0; i < rows_each; i++) {
    scores[row + i][column] = spread[i] > 0 && is_finite(spread[i]) ? cross[i] / __builtin_sqrtf(spread[i]) : 0;
  }
  sync_block();

  NO_UNROLL for (int y = max(row, 1); y < min(row + rows_each, tile - 1); y++) {
    float score = scores[y][column];
    bool seed = score >= args.floor && column > 0 && column < tile - 1 && left + column < width && top + y < height;
    UNROLL for (int i = 0; i < 9; i++) seed = seed && score >= scores[y + i / 3 - 1][column + i % 3 - 1];
    if (!seed) continue;
    Pose p = probe.pose;
    p.x += (left + column) << level.halvings, p.y += (top + y) << level.halvings, p.score = score;
    args.seeds.add(p);
  }
}

struct DeliverArgs {
  List from;
  const u32* seeds;  // their count
  Pose* to;
  u32* counts;  // of the seeds and of the poses
};

// deliver copies a list, whose length only the device knows, to host memory.
KERNEL(deliver, DeliverArgs, run_threads) {
  u32 count = min(*args.from.count, args.from.room), thread = block_x() * run_threads + thread_index();
  for (u32 i = thread; i < count * (sizeof(Pose) / sizeof(Words4)); i += blocks_x() * run_threads) {
    ((Words4*)args.to)[i] = ((const Words4*)args.from.poses)[i];
  }
  if (thread == 0) args.counts[0] = *args.seeds, args.counts[1] = count;
}
