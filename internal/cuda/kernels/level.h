// The levels of a frame's pyramid, and the poses that are found in them.
#pragma once

#include "surface.h"

// A Level is a backend.Level whose colours are evenly spaced.
struct Level {
  Surface surface;
  i64 first, next;  // bytes from a pixel's start to its first colour, and from one colour to the next
  int step;         // bytes from one pixel to the next
  int colors, halvings;

  template <class T> DEVICE T* at(int x, int y, int color) const {
    return (T*)(surface.data + (first + color * next) + y * surface.stride + x * step);
  }

  template <class T> DEVICE float nearest(int x, int y, int color) const {
    return *at<T>(max(0, min(x, surface.width - 1)), max(0, min(y, surface.height - 1)), color);
  }
};

// The twin of backend.Pose.
struct alignas(16) Pose {
  double x, y;
  float angle, scale, sign, score, visible, contrast, promise, unused;
};

// The twin of backend.Outlook.
struct Outlook {
  float seen, unseen;

  DEVICE float promise(float score) const { return score / __builtin_sqrtf(seen + unseen * score * score); }
  DEVICE float floor(float promise) const { return promise * __builtin_sqrtf(seen / (1 - unseen * promise * promise)); }
};

// A List is poses in no order. Its count goes on rising when it is full.
struct List {
  Pose* poses;
  u32* count;
  u32 room;

  DEVICE void add(const Pose& p) const {
    u32 slot = atomic_add(count, 1);
    if (slot < room) poses[slot] = p;
  }
};

DEVICE float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }

// The twin of backend.Direction, for one of its results.
DEVICE float direction(float own, float other, float faint) {
  float length = __builtin_sqrtf(own * own + other * other);
  return is_finite(length) ? own / max(length, faint) : 0;
}
