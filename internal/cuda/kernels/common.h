// Small helpers for every kernel.
#pragma once

#include "hardware.h"

template <class T> constexpr bool is_float = __is_same(T, float);

template <bool condition, class A, class B> struct Choice { using Type = A; };
template <class A, class B> struct Choice<false, A, B> { using Type = B; };
template <bool condition, class A, class B> using Either = typename Choice<condition, A, B>::Type;

template <class To, class From> DEVICE To bits(From v) { return __builtin_bit_cast(To, v); }
template <class T> DEVICE T min(T a, T b) { return b < a ? b : a; }
template <class T> DEVICE T max(T a, T b) { return b > a ? b : a; }

constexpr float infinity = __builtin_inff();
constexpr float largest_float = __FLT_MAX__;

DEVICE bool is_finite(float v) { return __builtin_fabsf(v) < infinity; }

// to_sample is the twin of backend.Narrow and backend.Canonical.
template <class T> DEVICE T to_sample(float v, float white) {
  if constexpr (is_float<T>) {
    return bits<float>(v != v ? 0x7FC00000u : bits<u32>(v));
  } else {
    return (T)bits<u32>(__builtin_fminf(__builtin_fmaxf(v, 0.0f), white) + 0x1p23f);
  }
}

// across_warp combines the values of a whole warp, in an order that is the same on every run.
template <class T, class Combine> DEVICE T across_warp(T v, Combine combine) {
  UNROLL for (int mask = 16; mask > 0; mask /= 2) {
    if constexpr (sizeof(T) == 8) {
      u64 own = bits<u64>(v), low = shuffle_xor(own, mask), high = shuffle_xor(own >> 32, mask);
      v = combine(v, bits<T>(high << 32 | low));
    } else {
      v = combine(v, bits<T>(shuffle_xor(bits<u32>(v), mask)));
    }
  }
  return v;
}

template <class T> DEVICE T warp_sum(T v) {
  return across_warp(v, [](T a, T b) { return a + b; });
}

// is_last_block is true in the block that gets here last, which then sees what the others wrote before they did.
// *arrivals is zero before the launch and after it.
DEVICE bool is_last_block(u32* arrivals) {
  SHARED bool last;
  sync_block();
  if (thread_index() == 0) {
    fence();
    last = atomic_add(arrivals, 1) == (u32)blocks_x() - 1;
    if (last) *arrivals = 0, fence();
  }
  sync_block();
  return last;
}
