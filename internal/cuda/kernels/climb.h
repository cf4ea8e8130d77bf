// Moves poses to where a pattern fits best: the twin of backend.Rules.Climb. A block takes one pose at a time, and all
// its threads come to the same decisions, since they hold the same sums.
#pragma once

#include "level.h"

// The twin of backend.Cluster. A warp takes one at a time.
struct Cluster {
  float x[32], y[32], weights[32], values[32], terms[4][32];
};

// The twin of backend.Build.
struct Build {
  float radius, stride, tolerance, contrast, stray, yield[4][4];
};

struct Stage {
  const Cluster* clusters;
  int per_color, count;
  float reach;
  Build build;
};

// The twin of backend.Limits.
struct Limits {
  float min_angle, max_angle, min_scale, max_scale;
};

// The twin of backend.Rules.
struct Rules {
  Limits limits;
  Outlook outlook;
  float bar, min_visible, min_contrast, gain, hope, slack;
  int readings;
};

struct ClimbArgs {
  Level level;
  i64 right, below;  // bytes to the next pixel each way, or 0 in a level that has none
  Stage stage;
  Rules rules;
  // Poses that last are added to a list. If from has no count, all are put back where they were.
  List from, to;
  u32 first, last;  // this launch takes those from first to last − 1
};

// A Reading is a backend.Reading.
struct Reading {
  float score, visible, contrast, error[4];
};

constexpr float degree = 0.017453292519943295f;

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

struct Point {
  float x, y;
};

// A Window is a level as a pattern at some pose sees it. Places count from a pixel near the pose, so that float32 holds
// them well in any size of frame.
template <class T> struct Window {
  const ClimbArgs& args;
  const u8* origin;
  float x, y, cos, sin;
  float left, top, right, bottom;  // the places of the outermost pixels

  DEVICE Window(const ClimbArgs& args, const Pose& p) : args(args) {
    const Surface& s = args.level.surface;
    float zoom = 1.0f / (1 << args.level.halvings);
    double across = (p.x + 0.5) * zoom - 0.5, down = (p.y + 0.5) * zoom - 0.5;
    int column = max(0, min((int)across, s.width - 1)), row = max(0, min((int)down, s.height - 1));
    origin = args.level.at<u8>(column, row, 0), x = across - column, y = down - row;
    left = -column, top = -row, right = s.width - 1 - column, bottom = s.height - 1 - row;
    Axes a = axes_of(p);
    cos = a.cos * zoom, sin = a.sin * zoom;
  }

  DEVICE Point turn(float u, float v) const { return {fused(sin, v, cos * u), fused(cos, v, -sin * u)}; }
  DEVICE Point lay(float u, float v) const { return {x + turn(u, v).x, y + turn(u, v).y}; }
  DEVICE bool counts(Point p) const { return p.x >= left - 0.5f && p.x <= right + 0.5f && p.y >= top - 0.5f && p.y <= bottom + 0.5f; }

  // between returns the pixel before v, and leaves in v how far past it that lies.
  DEVICE static int between(float& v, float first, float last) {
    v = __builtin_fminf(__builtin_fmaxf(v, first), last);
    float before = __builtin_fminf(__builtin_floorf(v), __builtin_fmaxf(last - 1, first));
    v -= before;
    return before;
  }

  DEVICE float at(Point p, int color) const {
    const u8* corner = origin + color * args.level.next + between(p.y, top, bottom) * args.level.surface.stride + between(p.x, left, right) * args.level.step;
    auto pair = [&](const u8* first) {
      float a = *(const T*)first, b = *(const T*)(first + args.right);
      return fused(p.x, b - a, a);
    };
    float upper = pair(corner);
    return fused(p.y, pair(corner + args.below) - upper, upper);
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

DEVICE float dot(const float (&a)[4], const float (&b)[4]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]; }

template <class Read> DEVICE Pose climb(const ClimbArgs& args, Pose p, Read read) {
  const Build& b = args.stage.build;
  const Rules& r = args.rules;
  Pose best = p;
  float last[4] = {}, promise = p.promise, hope = r.hope, share = 1;
  NO_UNROLL for (int i = 1;; i++) {
    Reading seen = read(args, p);
    p.score = seen.score, p.visible = seen.visible, p.contrast = seen.contrast / b.contrast;
    if (i == 1 || p.score > best.score) best = p;
    promise = min(promise, r.outlook.promise(best.score + hope));
    if (i == r.readings || p.score <= 0 || promise < r.bar) break;
    float move[4] = {seen.error[0], seen.error[1], seen.error[2] * b.radius, seen.error[3] * b.radius};
    if (i > 1) share = max(0.3f, min(share / max(1 - share * dot(move, last) / dot(last, last), 0.1f), 1.7f));
    share = min(share, b.stride / __builtin_sqrtf(dot(move, move)));
    Pose next = p;
    next.angle = max(r.limits.min_angle, min(p.angle - share * seen.error[2] * (1 / degree), r.limits.max_angle));
    next.scale = max(r.limits.min_scale, min(p.scale / (1 + share * seen.error[3]), r.limits.max_scale));
    last[0] = share * move[0], last[1] = share * move[1];
    last[2] = (p.angle - next.angle) * degree * b.radius, last[3] = (p.scale / next.scale - 1) * b.radius;
    if (!(dot(last, last) >= b.tolerance * b.tolerance)) break;
    Axes a = axes_of(next);
    next.x -= a.cos * last[0] + a.sin * last[1], next.y -= a.cos * last[1] - a.sin * last[0];
    p = next, hope /= 2;
  }
  if (p.score < best.score - r.slack) p = best;
  p.promise = p.visible < r.min_visible || p.contrast < r.min_contrast ? 0 : min(promise, r.outlook.promise(p.score));
  return p;
}

template <class Read> DEVICE void climb_all(const ClimbArgs& args, Read read) {
  u32 last = args.from.count ? min(*args.from.count, args.last) : args.last;
  NO_UNROLL for (u32 i = args.first + block_x(); i < last; i += blocks_x()) {
    Pose p = args.from.poses[i];
    if (p.promise < args.rules.bar) continue;
    p = climb(args, p, read);
    if (thread_index() != 0) continue;
    if (!args.from.count) args.from.poses[i] = p;
    else if (p.promise >= args.rules.bar) args.to.add(p);
  }
}

// CLIMB defines a kernel for each type of sample, whose blocks have so many threads.
#define CLIMB_ON(name, read, T, threads) \
  KERNEL(name##_##T, ClimbArgs, threads) { climb_all(args, [](const ClimbArgs& a, const Pose& p) { return read<T, threads>(a, p); }); }
#define CLIMB(name, read, threads) CLIMB_ON(name, read, u8, threads) CLIMB_ON(name, read, u16, threads) CLIMB_ON(name, read, float, threads)
