// The twins of the scoring methods of backend.Pattern.
#pragma once

#include "common.h"

enum Method : int { zncc, ncc, sqdiff };

struct Scoring {
  i64 count, sums[3], squares;
  double energy;
  float spread;
  Method method;
};

DEVICE float shrink(i64 term) { return (float)term * 0x1p-40f; }

DEVICE float shrink(i128 term) {
  return (float)((double)(i64)(term >> 48) * 0x1p48 + (double)((i64)term & ((1ll << 48) - 1))) * 0x1p-40f;
}

// integer_score works in i128 or, if no term can reach 2^53, in i64.
template <class Term, int colors> DEVICE float integer_score(const Scoring& p, i64 cross, i64 squares, const i64 (&sums)[colors]) {
  if (p.method == sqdiff) return shrink((Term)(squares - 2 * cross + p.squares)) * 0x1p40f;
  Term numerator = cross, spread = squares;
  if (p.method == zncc) {
    numerator *= p.count, spread *= p.count;
    UNROLL for (int c = 0; c < colors; c++) numerator -= (Term)p.sums[c] * sums[c], spread -= (Term)sums[c] * sums[c];
  }
  // An even window would send the whole warp down the division's slow path.
  float score = shrink(numerator) / __builtin_sqrtf((spread == 0 ? 1.0f : shrink(spread)) * p.spread);
  return spread == 0 ? 0.0f : __builtin_fmaxf(-1.0f, __builtin_fminf(score, 1.0f));
}

DEVICE float float_score(const Scoring& p, double cross, double squares) {
  if (p.method == sqdiff) return min(squares, (double)largest_float);
  if (squares == 0) return 0;
  return max(-1.0, min(cross / __builtin_sqrt(squares * p.energy), 1.0));
}
