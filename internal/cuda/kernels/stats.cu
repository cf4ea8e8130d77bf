// Sums, and full moments, of each lane.
#include "tally.h"

template <class T, int S, bool full> DEVICE void measure_integers(const TallyArgs& args) {
  Tally<T> tallies[S];
  // Narrow sums are much faster, and cannot overflow between two flushes.
  u32 sum[S] = {}, low[S], high[S] = {}, white = args.white;
  Either<sizeof(T) == 1, u32, u64> squares[S] = {};
  UNROLL for (int c = 0; c < S; c++) low[c] = ~0u;
  each_pixel<T, S, tally_threads>(
      args.src,
      [&](const T* samples, int) {
        UNROLL for (int c = 0; c < S; c++) {
          u32 v = samples[c];
          sum[c] += v;
          if (!full) continue;
          squares[c] += (decltype(+squares[c]))v * v;
          low[c] = min(low[c], v), high[c] = max(high[c], v);
          tallies[c].saturated += (white - 1 - v) >> 31;
        }
      },
      [&](int) {
        UNROLL for (int c = 0; c < S; c++) {
          tallies[c].sum += sum[c], tallies[c].squares += squares[c];
          sum[c] = squares[c] = 0;
        }
      });
  UNROLL for (int c = 0; c < S; c++) tallies[c].low = low[c], tallies[c].high = high[c];
  publish<full>(tallies, args.tallies);
}

template <int S, bool full> DEVICE void measure_floats(const TallyArgs& args) {
  Tally<float> tallies[S];
  double sum[S] = {};
  each_pixel<float, S, tally_threads>(
      args.src,
      [&](const float* samples, int) {
        UNROLL for (int c = 0; c < S; c++) {
          float v = samples[c];
          if (!is_finite(v)) continue;
          Tally<float>& t = tallies[c];
          sum[c] += v, t.count++;
          if (!full) continue;
          double deviation = v - args.center[c];
          t.squares = __builtin_fma(deviation, deviation, t.squares);
          t.low = min(t.low, v), t.high = max(t.high, v);
          t.saturated += v >= args.white;
        }
      },
      [&](int) {
        UNROLL for (int c = 0; c < S; c++) tallies[c].sum += sum[c], sum[c] = 0;
      });
  publish<full>(tallies, args.tallies);
}

template <class T, int S, bool full> DEVICE void measure(const TallyArgs& args) {
  if constexpr (is_float<T>) measure_floats<S, full>(args);
  else measure_integers<T, S, full>(args);
}

#define MEASURE(T, S)                                                           \
  KERNEL(sums_##T##x##S, TallyArgs, tally_threads, 2) { measure<T, S, false>(args); } \
  KERNEL(moments_##T##x##S, TallyArgs, tally_threads, 2) { measure<T, S, true>(args); }
EACH_FORMAT(MEASURE)
