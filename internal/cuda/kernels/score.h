// The twins of the scoring methods of backend.Pattern.
#pragma once

#include "common.h"

enum Method : int { zncc, ncc, sqdiff };

constexpr int reach = 2;  // backend.Reach

constexpr int piece_bytes = 1024;

// Spreads keeps a window's spread wherever its score reaches a floor, so that a peak's variance costs no pass over its pixels.
// For integer frames that is count² × the variance, and for float frames the standard deviation.
// It also marks that piece of the map's memory with the map's serial number, so that peaks are looked for only there.
struct Spreads {
  i64 offset;  // in bytes from the score, or 0 if none are kept
  u32* marks;
  u64 first_piece;
  u32 serial;
  float floor;

  DEVICE bool wants(float score) const { return offset != 0 && score >= floor; }
  DEVICE float* beside(float* score) const { return (float*)((u8*)score + offset); }
  template <class Some> DEVICE void keep(float* score, Some spreads) const {
    *(Some*)beside(score) = spreads;
    marks[(u64)score / piece_bytes - first_piece] = serial;
  }
};

struct Scoring {
  i64 count, sums[3], squares;
  double energy;
  float spread;
  Method method;
  float turned_below;  // the scores that change their sign, for the polarity
  Spreads spreads;
};

// The twin of backend.Polarity.Of.
DEVICE float polarize(const Scoring& p, float score) { return score < p.turned_below ? 0 - score : score; }

// normalize takes the terms before backend.Shrink has scaled them.
DEVICE float normalize(const Scoring& p, float cross, float spread) {
  float score = quotient(cross * 0x1p-40f, root(spread * 0x1p-40f * p.spread));
  return spread == 0 ? 0.0f : __builtin_fmaxf(-1.0f, __builtin_fminf(score, 1.0f));
}

// The twin of int128.Int.Float64.
DEVICE double to_double(i128 v) { return (double)(i64)(v >> 48) * 0x1p48 + (double)((i64)v & ((1ll << 48) - 1)); }

// round_term goes through float64, as the CPU does. Below 2^53 that changes nothing, and float32 can be had at once.
DEVICE float round_term(i64 term) { return (double)term; }
DEVICE float round_term(i128 term) { return to_double(term); }

// integer_score and float_score return the score that belongs at a place in the map.
DEVICE float integer_score(const Scoring& p, float* place, i64 cross, i64 squares, const i64 (&sums)[3]) {
  if (p.method == sqdiff) return round_term(squares - 2 * cross + p.squares);
  i128 numerator = cross, spread = squares;
  if (p.method == zncc) {
    numerator *= p.count, spread *= p.count;
    UNROLL for (int c = 0; c < 3; c++) numerator -= (i128)p.sums[c] * sums[c], spread -= (i128)sums[c] * sums[c];
  }
  float rounded = round_term(spread), score = polarize(p, normalize(p, round_term(numerator), rounded));
  if (p.spreads.wants(score)) p.spreads.keep(place, rounded);
  return score;
}

DEVICE float float_score(const Scoring& p, float* place, double cross, double squares) {
  if (p.method == sqdiff) return min(squares, (double)largest_float);
  if (squares == 0) return 0;
  float score = polarize(p, max(-1.0, min(cross / __builtin_sqrt(squares * p.energy), 1.0)));
  if (p.spreads.wants(score)) p.spreads.keep(place, (float)min(__builtin_sqrt(squares / p.count), (double)largest_float));
  return score;
}
