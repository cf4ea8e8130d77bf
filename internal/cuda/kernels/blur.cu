// backend.Blur. A small radius takes one kernel, which keeps a tile in shared memory. A larger one takes a kernel for
// each pass, with floats between them.
#include "tile.h"

// Passes is the twin of backend.Gaussian. A sum in fixed point is held on top of 2^23, where floats are whole.
template <bool fixed> struct Passes {
  static constexpr int unit = fixed ? 64 : 1;

  DEVICE static float start(float bias) { return fixed ? 0x1p23f + bias : 0; }
  DEVICE static float add(float sum, float a, float b, float weight) {
    return fixed ? multiply_add_down(a + b, weight, sum) : sum + (a + b) * weight;
  }
  DEVICE static float between(float sum) { return fixed ? sum - 0x1p23f : sum; }

  template <class T, int N> DEVICE static float widen(const Run<T, N>& run, int i) {
    if constexpr (is_float<T>) return run[i];
    else return __builtin_fmaf(run.raised(i), unit, -0x1p23f * unit);
  }

  template <class T> DEVICE static T narrow(float sum) {
    if constexpr (fixed) return (bits<u32>(sum) + unit / 2) / unit;
    else return to_sample<T>(sum, 65535);
  }
};

struct BlurTileArgs {
  Surface dst, src;
  int radius;
  float bias;
  float weights[8];
};

// sum_window filters the N inputs in the middle of a window, whose taps are step apart.
template <class P, int least, int reach, int step, int N>
DEVICE void sum_window(float (&sums)[N], const BlurTileArgs& args, const float* window) {
  const float* at = window + reach * step;
  UNROLL for (int i = 0; i < N; i++) sums[i] = P::start(args.bias);
  UNROLL for (int k = reach; k >= 0; k--) {
    if (k > least && k > args.radius) continue;
    UNROLL for (int i = 0; i < N; i++) sums[i] = P::add(sums[i], at[i - k * step], at[i + k * step], args.weights[k]);
  }
}

// blur_tile takes a radius from least to reach.
template <class T, int S, int least, int reach> DEVICE void blur_tile(const BlurTileArgs& args) {
  using P = Passes<sizeof(T) == 1>;
  constexpr int per_warp = (62 - 2 * reach) / 8, rows = 8 * per_warp;
  using Part = Tile<T, S, rows, reach>;
  // Each row is replaced by its floats. With an odd pitch, lanes that take a row each use different banks.
  SHARED Words4 memory[Part::all_rows][(Part::vectors > 32 ? Part::vectors : 32) | 1];
  Part tile;
  tile.fetch(memory, args.src);
  int lane = thread_index() % 32, warp = thread_index() / 32;

  NO_UNROLL for (int first = 0; first < Part::all_rows; first += 32) {
    Words4* row = memory[min(first + lane, Part::all_rows - 1)];
    auto run = Run<T, 16 + 2 * Part::margin>::load_aligned((const T*)row + 16 * warp);
    float window[16 + 2 * reach * S], sums[16];
    UNROLL for (int i = 0; i < 16 + 2 * reach * S; i++) window[i] = P::widen(run, Part::margin - reach * S + i);
    sum_window<P, least, reach, S>(sums, args, window);
    sync_block();
    if (first + lane >= Part::all_rows) continue;
    UNROLL for (int i = 0; i < 4; i++) {
      Words4 four;
      UNROLL for (int j = 0; j < 4; j++) four[j] = bits<u32>(P::between(sums[4 * i + j]));
      row[4 * warp + i] = four;
    }
  }
  sync_block();

  int x = tile.left + 4 * lane, y = tile.top + warp * per_warp;
  float window[4 * (per_warp + 2 * reach)], sums[4 * per_warp];
  UNROLL for (int i = 0; i < per_warp + 2 * reach; i++) {
    Words4 four = memory[warp * per_warp + i][lane];
    UNROLL for (int j = 0; j < 4; j++) window[4 * i + j] = bits<float>((u32)four[j]);
  }
  sum_window<P, least, reach, 4>(sums, args, window);
  Run<T, 4> runs[per_warp];
  UNROLL for (int i = 0; i < 4 * per_warp; i++) runs[i / 4].set(i % 4, P::template narrow<T>(sums[i]));

  u8* dst = (u8*)(args.dst.row<T>(y) + x);
  int count = args.dst.width * S - x, height = args.dst.height - y;
  typedef u32 Four __attribute__((ext_vector_type(sizeof(T))));
  if (count >= 4 && height >= per_warp && ((u64)dst | args.dst.stride) % sizeof(Four) == 0) {
    UNROLL for (int i = 0; i < per_warp; i++, dst += args.dst.stride) *(Four*)dst = bits<Four>(runs[i]);
  } else {
    UNROLL for (int i = 0; i < per_warp; i++, dst += args.dst.stride) {
      UNROLL for (int j = 0; j < 4; j++) {
        if (i < height && j < count) ((T*)dst)[j] = runs[i][j];
      }
    }
  }
}

#define BLUR_TILES(T, S)                                                         \
  KERNEL(blur3_##T##x##S, BlurTileArgs, 256) { blur_tile<T, S, 1, 3>(args); } \
  KERNEL(blur7_##T##x##S, BlurTileArgs, 256) { blur_tile<T, S, 4, 7>(args); }
EACH_FORMAT(BLUR_TILES)
// The commonest blur has a kernel with no tap to spare.
KERNEL(blur2_u8x1, BlurTileArgs, 256) { blur_tile<u8, 1, 2, 2>(args); }

constexpr int max_radius = 300;

struct BlurPassArgs {
  Surface dst, src;  // their widths count samples
  int left, top;     // where dst starts in src
  int samples;       // in a pixel
  int radius;
  float bias;
  float weights[301];
};

// slide is sum_window for any radius. As k falls, the two runs of N inputs move towards each other.
template <class P, int N, class At> DEVICE void slide(float (&sums)[N], const BlurPassArgs& args, At at) {
  float before[N], after[N];
  int k = args.radius;
  UNROLL for (int i = 0; i < N; i++) sums[i] = P::start(args.bias), before[i] = at(i - k), after[i] = at(i + k);
  while (k >= 0) {
    UNROLL for (int turn = 0; turn < N; turn++) {
      if (k < 0) continue;
      float weight = args.weights[k--];
      UNROLL for (int i = 0; i < N; i++) sums[i] = P::add(sums[i], before[(i + turn) % N], after[(i + N - turn) % N], weight);
      before[turn] = at(N - 1 - k), after[N - 1 - turn] = at(k);
    }
  }
}

// Each thread takes one lane of 9 neighbouring pixels, an odd number so that threads use different banks.
template <class T, bool fixed> DEVICE void blur_across(const BlurPassArgs& args) {
  using P = Passes<fixed>;
  constexpr int threads = 96, N = 9, width = threads * N;
  SHARED float inputs[width + 2 * 4 * max_radius], outputs[width];
  int left = block_x() * width, S = args.samples, reach = args.radius * S;
  const T* src = args.src.row<T>(args.top + block_y());
  auto fetch = [&](int i) { return (float)src[nearest_sample(args.left + left - reach + i, args.src.width, S)] * P::unit; };
  float held[N];
  UNROLL for (int i = 0; i < N; i++) held[i] = fetch(i * threads + thread_index());
  for (int i = width + thread_index(); i < width + 2 * reach; i += threads) inputs[i] = fetch(i);
  UNROLL for (int i = 0; i < N; i++) inputs[i * threads + thread_index()] = held[i];
  sync_block();

  int first = thread_index() / S * S * N + thread_index() % S;
  float sums[N];
  slide<P>(sums, args, [&](int i) { return inputs[reach + first + i * S]; });
  UNROLL for (int i = 0; i < N; i++) outputs[first + i * S] = P::between(sums[i]);
  sync_block();
  float* dst = args.dst.row<float>(block_y()) + left;
  UNROLL for (int i = 0; i < N; i++) {
    if (int x = i * threads + thread_index(); left + x < args.dst.width) dst[x] = outputs[x];
  }
}

// Each thread takes 16 rows of a column. The warps of a block lie below each other, and share their inputs in the cache.
template <class T, bool fixed> DEVICE void blur_down(const BlurPassArgs& args) {
  using P = Passes<fixed>;
  constexpr int N = 16;
  int x = block_x() * 32 + thread_index() % 32, y = (block_y() * 8 + thread_index() / 32) * N;
  if (x >= args.dst.width || y >= args.dst.height) return;
  const float* column = args.src.row<float>(0) + x;
  u32 pitch = args.src.stride / 4;
  float sums[N];
  slide<P>(sums, args, [&](int i) { return column[nearest_row(args.top + y + i, args.src) * pitch]; });
  UNROLL for (int i = 0; i < N; i++) {
    if (y + i < args.dst.height) args.dst.row<T>(y + i)[x] = P::template narrow<T>(sums[i]);
  }
}

#define BLUR_PASSES(name, T, fixed)                                           \
  KERNEL(name##_across_##T, BlurPassArgs, 96) { blur_across<T, fixed>(args); } \
  KERNEL(name##_down_##T, BlurPassArgs, 256) { blur_down<T, fixed>(args); }
BLUR_PASSES(blur_fixed, u8, true)
BLUR_PASSES(blur, u8, false)
BLUR_PASSES(blur, u16, false)
BLUR_PASSES(blur, float, false)
