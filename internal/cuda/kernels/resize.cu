// The mean of a box of old pixels for each new one. See backend.Resize.
#include "surface.h"

// The twin of backend.Axis.
struct Axis {
  int pixel, box, start, step;
  int from;
  float scale;
};

struct Span {
  int first, before;
};

struct Boxes {
  Axis axis;
  u64 inverse;  // 2^42 / axis.pixel, rounded down

  // The twin of Axis.Span. The product is the quotient, or one less.
  DEVICE Span span(int i) const {
    u64 start = min(max(axis.start + (i64)i * axis.step, (i64)0), (i64)axis.from * axis.pixel - axis.box);
    int first = start * inverse >> 42, before = (u32)start - (u32)first * axis.pixel;
    return before < axis.pixel ? Span{first, before} : Span{first + 1, before - axis.pixel};
  }

  DEVICE int reach(Span s) const { return (u32)(s.before + axis.box - 1) / axis.pixel + 1; }
  DEVICE u32 overlap(Span s, int n) const { return min(s.before + axis.box, (n + 1) * axis.pixel) - max(s.before, n * axis.pixel); }

  // each_weight calls add(weight) for the old pixels of a box in turn.
  template <class Add> DEVICE void each_weight(Span s, Add add) const {
    float whole = axis.pixel * axis.scale, head = (axis.pixel - s.before) * axis.scale;
    add(head);
    NO_UNROLL for (float left = axis.box * axis.scale - head; left > 0; left -= whole) add(__builtin_fminf(left, whole));
  }
};

template <class T> constexpr float largest = sizeof(T) == 1 ? 255 : 65535;

struct ResizeArgs {
  Surface dst, src;
  Boxes across, down;
  int samples;  // in a pixel
  int tile_width, tiles_across;
  float divisor;
};

constexpr int tile_rows = 8, tile_pitch = 512, tile_run = 4;

// An integer sample is read as the bits of a tiny float, which needs no conversion. Its weight makes up for most of
// that, and leaves the sums this much too small.
template <class T> constexpr float shortfall = is_float<T> ? 1 : 0x1p-23f;

// sum_columns fills a row of a tile. load(p, offset) reads the run that starts so many samples after p.
template <class T, class Load> DEVICE void sum_columns(Words4* to, const T* from, const ResizeArgs& args, Span span, Load load) {
  constexpr int runs = tile_pitch / 32 / tile_run;
  float sums[runs][tile_run] = {};
  args.down.each_weight(span, [&](float weight) {
    Run<T, tile_run> in[runs];
    UNROLL for (int r = 0; r < runs; r++) in[r] = load(from, r * 32 * tile_run);
    UNROLL for (int r = 0; r < runs; r++) {
      UNROLL for (int i = 0; i < tile_run; i++) {
        if constexpr (is_float<T>) sums[r][i] += in[r][i] * weight;
        else sums[r][i] = __builtin_fmaf(in[r].tiny(i), weight * 0x1p126f, sums[r][i]);
      }
    }
    from = (const T*)((const u8*)from + args.src.stride);
  });
  UNROLL for (int r = 0; r < runs; r++) to[r * 32] = __builtin_bit_cast(Words4, sums[r]);
}

// A block makes a tile. First each warp sums the old columns for one of its rows, and then each thread sums across
// for one column of samples.
template <class D, class T> DEVICE void resize(const ResizeArgs& args) {
  using In = Run<T, tile_run>;
  SHARED Words4 tile[tile_rows][tile_pitch / tile_run];
  int samples = args.samples, top = (u32)block_x() / args.tiles_across * tile_rows;
  int left = (u32)block_x() % args.tiles_across * args.tile_width, width = min(args.tile_width, args.dst.width - left);
  int origin = args.across.span(left).first * samples & -tile_run;

  int row = thread_index() / 32, lane = thread_index() % 32;
  if (top + row < args.dst.height) {
    Span span = args.down.span(top + row);
    const T* from = args.src.row<T>(span.first) + origin + lane * tile_run;
    int rest = args.src.width * samples - origin;
    if (rest >= tile_pitch && ((u64)args.src.data | args.src.stride) % In::size == 0) {
      sum_columns(tile[row] + lane, from, args, span, [](const T* p, int offset) { return In::load_aligned(p + offset); });
    } else {
      rest -= lane * tile_run;
      sum_columns(tile[row] + lane, from, args, span,
                  [&](const T* p, int offset) { return offset < rest ? In::load(p + offset, rest - offset) : In{}; });
    }
  }
  sync_block();

  NO_UNROLL for (int i = thread_index(); i < width * samples; i += 32 * tile_rows) {
    int x = samples == 3 ? (u32)i / 3 : i >> samples / 2;
    Span span = args.across.span(left + x);
    const float* from = (const float*)tile + (span.first - x) * samples + i - origin;
    float sums[tile_rows] = {};
    args.across.each_weight(span, [&](float weight) {
      UNROLL for (int y = 0; y < tile_rows; y++) sums[y] += from[y * tile_pitch] * weight;
      from += samples;
    });
    u8* to = (u8*)(args.dst.row<D>(top) + left * samples + i);
    UNROLL for (int y = 0; y < tile_rows; y++, to += args.dst.stride) {
      D v = to_sample<D>(is_float<T> ? sums[y] / args.divisor : quotient(sums[y], args.divisor * shortfall<T>), largest<D>);
      if (top + y < args.dst.height) *(D*)to = v;
    }
  }
}

// Large boxes are cut into slabs of rows.
struct SlabArgs {
  Surface dst, src;
  Boxes across, down;
  u64* sums;  // of each sample, of each slab, of each new pixel
  double area;
  int samples;
  int slab_rows, slabs;
};

template <class T> using Exact = Either<is_float<T>, double, u64>;

// A warp sums a slab.
template <class T, int S> DEVICE void slab_sums(const SlabArgs& args) {
  u32 slab = block_x() * (run_threads / 32) + thread_index() / 32, pixel = slab / args.slabs, lane = thread_index() % 32;
  if (pixel >= (u32)(args.dst.width * args.dst.height)) return;
  Span across = args.across.span(pixel % args.dst.width), down = args.down.span(pixel / args.dst.width);
  u32 top = slab % args.slabs * args.slab_rows, bottom = min<u32>(top + args.slab_rows, args.down.reach(down));
  u32 columns = args.across.reach(across), right = 32 % columns, lower = 32 / columns;
  Exact<T> sums[S] = {};
  NO_UNROLL for (u32 x = lane % columns, y = top + lane / columns; y < bottom; y += lower) {
    Exact<T> weight = (u64)args.across.overlap(across, x) * args.down.overlap(down, y);
    UNROLL for (int c = 0; c < S; c++) sums[c] += weight * args.src.row<T>(down.first + y)[(across.first + x) * S + c];
    if ((x += right) >= columns) x -= columns, y++;
  }
  UNROLL for (int c = 0; c < S; c++) {
    Exact<T> sum = warp_sum(sums[c]);
    if (lane == 0) args.sums[(u64)slab * S + c] = bits<u64>(sum);
  }
}

// A thread adds up the slabs of a sample, and stores that as backend.Quotient does.
template <class D, class T> DEVICE void slab_totals(const SlabArgs& args) {
  Place at;
  if (!place_of(at, args.dst.width * args.samples, 1, args.dst.height)) return;
  const u64* from = args.sums + (u64)(at.y * args.dst.width + at.x / args.samples) * args.slabs * args.samples + at.x % args.samples;
  Exact<T> sum = 0;
  for (int i = 0; i < args.slabs; i++) sum += bits<Exact<T>>(from[i * args.samples]);
  double mean = sum / args.area;
  args.dst.row<D>(at.y)[at.x] = to_sample<D>(is_float<D> ? mean : mean + 0x1p52 - 0x1p52, largest<D>);
}

#define SLAB_SUMS(T, S) \
  KERNEL(slab_sums_##T##x##S, SlabArgs, run_threads) { slab_sums<T, S>(args); }
EACH_FORMAT(SLAB_SUMS)

#define RESIZE(D, T)                                                            \
  KERNEL(resize_##D##_##T, ResizeArgs, 32 * tile_rows) { resize<D, T>(args); } \
  KERNEL(slab_totals_##D##_##T, SlabArgs, run_threads) { slab_totals<D, T>(args); }
RESIZE(u8, u8)
RESIZE(u16, u8)
RESIZE(float, u8)
RESIZE(u16, u16)
RESIZE(float, u16)
RESIZE(float, float)
