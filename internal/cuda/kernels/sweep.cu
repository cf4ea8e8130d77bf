// Sweeps a canvas for seeds, and hands them out in batches.
#include "level.h"

constexpr int max_taps = 384, max_rank = 12, max_probes = 64, classes = 255;
constexpr float angle_slack = 0.02f;

// The twin of backend.Spot.
struct Spot {
  u16 x, y;
};

// The twin of backend.Probe.
struct Probe {
  Pose pose;
  float mixture[12];
};

// A Fan is a backend.Fan whose lists are parts of the sweep's.
struct Fan {
  Outlook outlook;
  int width, height, rank;
  int first_spot, spots, first_probe, probes;
};

// The twin of backend.Census.
struct Census {
  u32 count;
  u32 classes[255];
};

DEVICE int class_of(float promise) { return max(0.0f, min((1.27f - promise) * 200, classes - 1.0f)); }

struct SweepArgs {
  Level canvas;
  const Fan* fans;
  const Spot* spots;
  const float* bases;
  const Probe* probes;
  Census* census;
  List seeds;
  i64 first;           // of the tasks: each is a tile for a fan, and a block takes one
  int columns, tiles;  // in a row of tiles, and in all
  int margin;
  float bar;
  float same, reversed;  // a score counts as its larger product with these
};

// A block scores a tile of positions, and finds the seeds among all but its rim.
constexpr int sweep_threads = 128, tile_width = 32, tile_height = 16, rows_each = tile_width * tile_height / sweep_threads;

struct alignas(16) Mixture {
  float shares[max_rank];
};

struct alignas(16) SweepMemory {
  union {
    Mixture basis[max_taps];
    float products[max_rank][tile_height][tile_width];
  };
  Mixture mixtures[max_probes];
  int offsets[max_taps];
};

// project leaves in memory the products of the positions that this thread takes, which lie below each other.
template <int rank, bool normalize>
DEVICE void project(const SweepArgs& args, const Fan& fan, SweepMemory& memory, int x, int y, int width, int height) {
  float products[rows_each][rank] = {}, spread[rows_each] = {};
  NO_UNROLL for (int plane = 0; plane < args.canvas.colors; plane++) {
    const float* window[rows_each];
    float first[rows_each], sum[rows_each] = {}, squares[rows_each] = {};
    UNROLL for (int i = 0; i < rows_each; i++) {
      window[i] = args.canvas.at<float>(max(0, min(x, width - 1)), max(0, min(y + i, height - 1)), plane);
      first[i] = normalize ? window[i][memory.offsets[0]] : 0;
    }
    _Pragma("unroll 4") for (int s = 0; s < fan.spots; s++) {
      Mixture basis = memory.basis[plane * fan.spots + s];
      UNROLL for (int i = 0; i < rows_each; i++) {
        float v = window[i][memory.offsets[s]];
        if (normalize) v -= first[i], sum[i] += v, squares[i] = fused(v, v, squares[i]);
        UNROLL for (int k = 0; k < rank; k++) products[i][k] = fused(v, basis.shares[k], products[i][k]);
      }
    }
    UNROLL for (int i = 0; i < rows_each; i++) spread[i] += squares[i] - sum[i] * sum[i] / fan.spots;
  }
  sync_block();
  UNROLL for (int i = 0; i < rows_each; i++) {
    bool sound = x >= 0 && x < width && y + i >= 0 && y + i < height && (!normalize || (spread[i] > 0 && is_finite(spread[i])));
    float scale = normalize ? 1 / __builtin_sqrtf(spread[i]) : 1;
    UNROLL for (int k = 0; k < rank; k++) {
      memory.products[k][thread_index() / tile_width * rows_each + i][thread_index() % tile_width] = sound ? products[i][k] * scale : 0;
    }
  }
  sync_block();
}

DEVICE float within(int start, int side, int canvas, int margin) {
  return (float)max(0, min(start + side, canvas - margin) - max(start, margin)) / side;
}

// sow adds the seeds at one position of the canvas, which has this row and column in the tile.
template <int rank> DEVICE void sow(const SweepArgs& args, const Fan& fan, const SweepMemory& memory, int x, int y, int row, int column) {
  const Surface& canvas = args.canvas.surface;
  float shelter = (1 + within(y, fan.height, canvas.height, args.margin) * within(x, fan.width, canvas.width, args.margin)) / 2;
  float floor = fan.outlook.floor(args.bar) * shelter, own[rank], length = 0;
  UNROLL for (int k = 0; k < rank; k++) own[k] = memory.products[k][row][column], length = fused(own[k], own[k], length);
  if (length < floor * floor) return;

  auto mix = [&](const Mixture& m, auto product) {
    float score = 0;
    UNROLL for (int k = 0; k < rank; k++) score = fused(product(k), m.shares[k], score);
    return score;
  };
  auto own_score = [&](const Mixture& m) { return mix(m, [&](int k) { return own[k]; }); };
  auto merit = [&](float score) { return max(score * args.same, score * args.reversed); };
  // The probes are sifted first, so that a warp's threads can then each look at one of their own.
  u64 hopeful = 0;
  float before = 0, now = merit(own_score(memory.mixtures[0]));
  NO_UNROLL for (int p = 0; p < fan.probes; p++) {
    float after = p + 1 < fan.probes ? merit(own_score(memory.mixtures[p + 1])) : 0;
    hopeful |= (u64)(now >= floor && now + angle_slack >= max(before, after)) << p;
    before = now, now = after;
  }
  NO_UNROLL for (; hopeful; hopeful &= hopeful - 1) {
    int p = __builtin_ctzll(hopeful);
    Mixture m = memory.mixtures[p];
    float score = own_score(m), best = merit(score);
    auto at = [&](int dx, int dy) { return merit(mix(m, [&](int k) { return memory.products[k][row + dy][column + dx]; })); };
    if (!(best > max(at(-1, 0), at(0, -1)) && best >= max(at(1, 0), at(0, 1)))) continue;
    if (!(best > max(at(-1, -1), at(1, -1)) && best >= max(at(-1, 1), at(1, 1)))) continue;
    Pose seed = args.probes[fan.first_probe + p].pose;
    int pixel = 1 << args.canvas.halvings;
    seed.x += (x - args.margin) * pixel, seed.y += (y - args.margin) * pixel;
    seed.sign = score < 0 ? -1 : 1, seed.score = best, seed.promise = fan.outlook.promise(best / shelter);
    atomic_add(&args.census->classes[class_of(seed.promise)], 1);
    args.seeds.add(seed);
  }
}

template <int rank, bool normalize>
DEVICE void sweep_tile(const SweepArgs& args, const Fan& fan, SweepMemory& memory, int left, int top, int width, int height) {
  int column = thread_index() % tile_width, first = thread_index() / tile_width * rows_each;
  project<rank, normalize>(args, fan, memory, left + column, top + first, width, height);
  if (column == 0 || column == tile_width - 1) return;
  NO_UNROLL for (int row = max(first, 1); row < min(first + rows_each, tile_height - 1); row++) {
    sow<rank>(args, fan, memory, left + column, top + row, row, column);
  }
}

// backend.Sweep.
template <bool normalize> DEVICE void sweep(const SweepArgs& args) {
  SHARED SweepMemory memory;
  const Surface& canvas = args.canvas.surface;
  i64 task = args.first + block_x();
  Fan fan = args.fans[task / args.tiles];
  int index = task % args.tiles, left = index % args.columns * (tile_width - 2) - 1, top = index / args.columns * (tile_height - 2) - 1;
  int width = canvas.width - fan.width + 1, height = canvas.height - fan.height + 1;
  if (left + 1 >= width || top + 1 >= height) return;

  constexpr int vectors = sizeof(Mixture) / sizeof(Words4);
  const Words4* basis = (const Words4*)args.bases + fan.first_spot * args.canvas.colors * vectors;
  for (int i = thread_index(); i < fan.spots * args.canvas.colors * vectors; i += sweep_threads) ((Words4*)memory.basis)[i] = read(basis + i);
  for (int i = thread_index(); i < fan.probes * vectors; i += sweep_threads) {
    ((Words4*)memory.mixtures)[i] = read((const Words4*)args.probes[fan.first_probe + i / vectors].mixture + i % vectors);
  }
  for (int i = thread_index(); i < fan.spots; i += sweep_threads) {
    Spot spot = args.spots[fan.first_spot + i];
    memory.offsets[i] = spot.y * (canvas.stride / 4) + spot.x;
  }
  sync_block();
  if (fan.rank <= 4) sweep_tile<4, normalize>(args, fan, memory, left, top, width, height);
  else if (fan.rank == 8) sweep_tile<8, normalize>(args, fan, memory, left, top, width, height);
  else sweep_tile<12, normalize>(args, fan, memory, left, top, width, height);
}

KERNEL(sweep_shades, SweepArgs, sweep_threads, 4) { sweep<true>(args); }
KERNEL(sweep_directions, SweepArgs, sweep_threads, 4) { sweep<false>(args); }

// The twin of backend.Progress.
struct Progress {
  u32 seeds, next, left;
};

struct PickArgs {
  const Census* census;
  List seeds, batch;
  Progress* progress;
  int first, last;
};

// pick copies a batch of seeds. Each block works out for itself where that ends, as backend.Census.Batch does.
KERNEL(pick, PickArgs, 256) {
  SHARED u32 counts[256];
  SHARED Progress progress;
  int own = thread_index();
  counts[own] = own >= args.first && own <= args.last ? args.census->classes[own] : 0;
  if (own == 0) progress = {args.census->count, (u32)args.first, 0};
  sync_block();
  u32 total = 0;
  _Pragma("unroll 16") for (int i = 0; i < 256; i++) total += i <= own ? counts[i] : 0;
  if (own >= args.first && own <= args.last) atomic_add(total <= args.batch.room ? &progress.next : &progress.left, total <= args.batch.room ? 1 : counts[own]);
  sync_block();
  if (own == 0 && block_x() == 0) *args.progress = progress;
  if (progress.seeds > args.seeds.room) return;
  for (u32 i = block_x() * 256 + own; i < progress.seeds; i += blocks_x() * 256) {
    int of = class_of(args.seeds.poses[i].promise);
    if (of >= args.first && of < (int)progress.next) args.batch.add(args.seeds.poses[i]);
  }
}

struct DeliverArgs {
  List from;
  Pose* to;
  u32* count;
};

// deliver copies a list, whose length only the device knows, to host memory.
KERNEL(deliver, DeliverArgs, run_threads) {
  u32 count = *args.from.count, thread = block_x() * run_threads + thread_index();
  for (u32 i = thread; i < count * (sizeof(Pose) / sizeof(Words4)); i += blocks_x() * run_threads) {
    ((Words4*)args.to)[i] = ((const Words4*)args.from.poses)[i];
  }
  if (thread == 0) *args.count = count;
}
