// Moves poses to where a pattern fits best: the twin of backend.Stage.Climb. A block takes one pose at a time, and all
// its threads come to the same decisions, since they hold the same sums.
#include "level.h"

// The twin of backend.Cluster. A warp takes one at a time.
struct Cluster {
  float x[32], y[32], counts[32], values[32], errors[4][32];
};

struct Stage {
  const Cluster* clusters;
  int per_color, count;
  float radius, stride, tolerance;
};

// The twin of backend.Limits.
struct Limits {
  float min_angle, max_angle, min_scale, max_scale;
};

struct ClimbArgs {
  Level level;
  i64 right, below;  // bytes to the next pixel each way, or 0 in a level that has none
  Stage stage;
  Limits limits;
  // Poses that end at the floor or above are added to a list. If from has no count, all are put back where they were.
  List from, to;
  u32 first, last;  // this launch takes those from first to last − 1
  float floor, hope, slack;
  int readings;
};

constexpr float even = 0x1p-17f, degree = 0.017453292519943295f;

struct Axes {
  float cos, sin;
};

// The twin of backend.Pose.Axes. Within 45°, these Taylor series are as good as float32.
DEVICE Axes axes_of(const Pose& p) {
  float quarters = __builtin_rintf(p.angle * (1.0f / 90)), x = (p.angle - 90 * quarters) * degree, cos = 1, sin = 1;
  UNROLL for (int n = 10; n > 0; n -= 2) {
    cos = fused(x * x * cos, -1.0f / (n * (n - 1)), 1), sin = fused(x * x * sin, -1.0f / (n * (n + 1)), 1);
  }
  Axes a = {cos * p.scale, sin * x * p.scale};
  if ((int)quarters & 1) a = {-a.sin, a.cos};
  if ((int)quarters & 2) a = {-a.cos, -a.sin};
  return a;
}

// A Window is a level as a pattern at some pose sees it.
// Positions count from a pixel near the pose, so that float32 holds them well in any size of frame.
template <class T> struct Window {
  const ClimbArgs& args;
  int column, row;
  float x, y, cos, sin;

  DEVICE Window(const ClimbArgs& args, const Pose& p) : args(args) {
    float zoom = 1.0f / (1 << args.level.halvings);
    double across = (p.x + 0.5) * zoom - 0.5, down = (p.y + 0.5) * zoom - 0.5;
    column = across, row = down, x = across - column, y = down - row;
    Axes a = axes_of(p);
    cos = a.cos * zoom, sin = a.sin * zoom;
  }

  // between returns the pixel before origin + v in a line of some size, and leaves in v how far past it that lies.
  DEVICE static int between(float& v, int origin, int size) {
    v = __builtin_fminf(__builtin_fmaxf(v, -origin), size - 1 - origin);
    float before = __builtin_fminf(__builtin_floorf(v), max(size - 2, 0) - origin);
    v -= before;
    return origin + (int)before;
  }

  DEVICE float at(float u, float v, int color) const {
    const Surface& s = args.level.surface;
    float across = fused(sin, v, fused(cos, u, x)), down = fused(-sin, u, fused(cos, v, y));
    const u8* corner = args.level.at<u8>(between(across, column, s.width), between(down, row, s.height), color);
    auto pair = [&](const u8* left) {
      float a = *(const T*)left, b = *(const T*)(left + args.right);
      return fused(across, b - a, a);
    };
    float upper = pair(corner);
    return fused(down, pair(corner + args.below) - upper, upper);
  }
};

// block_sums gives every thread the totals of the block's values.
template <int threads, int n> DEVICE void block_sums(float (&values)[n]) {
  UNROLL for (int i = 0; i < n; i++) values[i] = warp_sum(values[i]);
  if constexpr (threads > 32) {
    SHARED float of_warp[n][threads / 32];
    int lane = thread_index() % 32;
    sync_block();
    UNROLL for (int i = 0; i < n; i++) {
      if (lane == 0) of_warp[i][thread_index() / 32] = values[i];
    }
    sync_block();
    UNROLL for (int i = 0; i < n; i++) values[i] = warp_sum(lane < threads / 32 ? of_warp[i][lane] : 0.0f);
  }
}

// read returns the score, and fills in the error, of a backend.Reading.
template <class T, int threads> DEVICE float read(const ClimbArgs& args, const Pose& p, float (&error)[4]) {
  const Stage& stage = args.stage;
  Window<T> window(args, p);
  float spread = 0, squares = 0, products[5] = {};
  NO_UNROLL for (int c = 0; c < args.level.colors; c++) {
    const Cluster* clusters = stage.clusters + c * stage.per_color;
    auto at = [&](int cluster, int lane) { return window.at(clusters[cluster].x[lane], clusters[cluster].y[lane], c); };
    // Taking off a typical sample keeps a bright window's spread from being lost in rounding.
    float some[3];
    UNROLL for (int i = 0; i < 3; i++) {
      int point = stage.count * (2 * i + 1) / 6;
      some[i] = at(point / 32, point % 32);
    }
    float base = max(min(some[0], some[1]), min(max(some[0], some[1]), some[2])), sums[7] = {};
    int lane = thread_index() % 32;
    _Pragma("unroll 2") for (int k = thread_index() / 32; k < stage.per_color; k += threads / 32) {
      // The weights are on their way while the samples are fetched.
      float counts = clusters[k].counts[lane], weights[5];
      UNROLL for (int i = 0; i < 5; i++) weights[i] = (i == 0 ? clusters[k].values : clusters[k].errors[i - 1])[lane];
      float v = (at(k, lane) - base) * counts;
      sums[5] += v, sums[6] = fused(v, v, sums[6]);
      UNROLL for (int i = 0; i < 5; i++) sums[i] = fused(v, weights[i], sums[i]);
    }
    block_sums<threads>(sums);
    spread += sums[6] - sums[5] * (sums[5] / stage.count), squares += sums[6];
    UNROLL for (int i = 0; i < 5; i++) products[i] += sums[i];
  }
  UNROLL for (int i = 0; i < 4; i++) error[i] = products[1 + i] / products[0];
  return spread > even * squares ? max(-1.0f, min(products[0] / __builtin_sqrtf(spread), 1.0f)) : 0;
}

DEVICE float dot(const float (&a)[4], const float (&b)[4]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]; }

template <class T, int threads> DEVICE Pose climb(const ClimbArgs& args, Pose p) {
  const Stage& s = args.stage;
  const Limits& limits = args.limits;
  Pose best = p;
  float last[4] = {}, hope = args.hope, share = 1;
  NO_UNROLL for (int i = 1;; i++) {
    float error[4];
    p.score = read<T, threads>(args, p, error);
    if (i == 1 || p.score > best.score) best = p;
    if (i == args.readings || p.score <= 0 || best.score + hope < args.floor) break;
    float move[4] = {error[0], error[1], error[2] * s.radius, error[3] * s.radius};
    if (i > 1) share = max(0.3f, min(share / max(1 - share * dot(move, last) / dot(last, last), 0.1f), 1.7f));
    share = min(share, s.stride / __builtin_sqrtf(dot(move, move)));
    Pose next = p;
    next.angle = max(limits.min_angle, min(p.angle - share * error[2] * (1 / degree), limits.max_angle));
    next.scale = max(limits.min_scale, min(p.scale / (1 + share * error[3]), limits.max_scale));
    last[0] = share * move[0], last[1] = share * move[1];
    last[2] = (p.angle - next.angle) * degree * s.radius, last[3] = (p.scale / next.scale - 1) * s.radius;
    if (!(dot(last, last) >= s.tolerance * s.tolerance)) break;
    Axes a = axes_of(next);
    next.x -= a.cos * last[0] + a.sin * last[1], next.y -= a.cos * last[1] - a.sin * last[0];
    p = next, hope /= 2;
  }
  return p.score < args.floor || p.score < best.score - args.slack ? best : p;
}

template <class T, int threads> DEVICE void climb_all(const ClimbArgs& args) {
  u32 last = args.from.count ? min(*args.from.count, args.last) : args.last;
  NO_UNROLL for (u32 i = args.first + block_x(); i < last; i += blocks_x()) {
    Pose p = climb<T, threads>(args, args.from.poses[i]);
    if (thread_index() != 0) continue;
    if (!args.from.count) args.from.poses[i] = p;
    else if (p.score >= args.floor) args.to.add(p);
  }
}

// A warp is enough for a stage of few points.
#define CLIMBS(T)                                                     \
  KERNEL(climb_narrow_##T, ClimbArgs, 32) { climb_all<T, 32>(args); } \
  KERNEL(climb_wide_##T, ClimbArgs, 512) { climb_all<T, 512>(args); }

CLIMBS(u8)
CLIMBS(u16)
CLIMBS(float)
