// Climbs by ZNCC.
#include "climb.h"

// The places in a backend.Tally.
enum { sum, squares, cross, terms, tallied = terms + 4 };

// tally gives every thread the backend.Tally of what of(place, value) returns for each point.
template <int threads, class T, class Of>
DEVICE void tally(float (&sums)[tallied], const Window<T>& window, const Cluster* clusters, int count, Of of) {
  int lane = thread_index() % 32;
  UNROLL for (int i = 0; i < tallied; i++) sums[i] = 0;
  _Pragma("unroll 2") for (int k = thread_index() / 32; k < count; k += threads / 32) {
    // These are on their way while the samples are fetched.
    const Cluster& c = clusters[k];
    float weight = c.weights[lane], value = c.values[lane], own[4];
    UNROLL for (int i = 0; i < 4; i++) own[i] = c.terms[i][lane];
    float v = of(window.lay(c.x[lane], c.y[lane]), value), weighed = v * weight;
    sums[sum] += weighed, sums[squares] = fused(weighed, v, sums[squares]), sums[cross] = fused(weighed, value, sums[cross]);
    UNROLL for (int i = 0; i < 4; i++) sums[terms + i] = fused(weighed, own[i], sums[terms + i]);
  }
  block_sums<threads>(sums);
}

// correlate is the twin of backend.Correlation.
template <class T, int threads> DEVICE Reading correlate(const ClimbArgs& args, const Pose& p) {
  const Stage& stage = args.stage;
  Window<T> window(args, p);
  float reach = stage.reach * p.scale / (1 << args.level.halvings), gain = p.sign * args.rules.gain;
  bool whole = window.counts({window.x - reach, window.y - reach}) && window.counts({window.x + reach, window.y + reach});
  float spread = 0, all_squares = 0, product = 0, energy = 1, visible = 1, errors[4] = {}, filling[4] = {};
  NO_UNROLL for (int c = 0; c < args.level.colors; c++) {
    const Cluster* clusters = stage.clusters + c * stage.per_color;
    // Taking off a typical sample keeps a bright window's spread from being lost in rounding.
    float some[3];
    UNROLL for (int i = 0; i < 3; i++) {
      int point = stage.count * (2 * i + 1) / 6;
      some[i] = window.at(window.lay(clusters[point / 32].x[point % 32], clusters[point / 32].y[point % 32]), c);
    }
    float typical = max(min(some[0], some[1]), min(max(some[0], some[1]), some[2])), seen[tallied];
    tally<threads>(seen, window, clusters, stage.per_color, [&](Point at, float) {
      float v = (window.at(at, c) - typical) * gain;
      return window.counts(at) ? v : 0;
    });
    if (!whole) {
      float hidden[tallied], values[tallied];
      tally<threads>(hidden, window, clusters, stage.per_color, [&](Point at, float) { return window.counts(at) ? 0.0f : 1.0f; });
      tally<threads>(values, window, clusters, stage.per_color, [&](Point at, float value) { return window.counts(at) ? 0 : value; });
      visible = 1 - hidden[sum];
      float mean = seen[sum] / visible, shift = hidden[cross] / visible;
      product += mean * hidden[cross], energy -= values[cross] + shift * hidden[cross];
      UNROLL for (int i = 0; i < 4; i++) errors[i] += mean * hidden[terms + i], filling[i] += values[terms + i] + shift * hidden[terms + i];
    }
    spread += seen[squares] - seen[sum] * (seen[sum] / visible), all_squares += seen[squares], product += seen[cross];
    UNROLL for (int i = 0; i < 4; i++) errors[i] += seen[terms + i];
  }
  constexpr float even = 0x1p-17f, blank = 0.01f;
  Reading r = {0, visible, 0, {}};
  if (!(spread > even * all_squares && energy > blank)) return r;
  r.score = max(-1.0f, min(product / __builtin_sqrtf(spread * energy), 1.0f)), r.contrast = __builtin_sqrtf(spread / energy);
  UNROLL for (int i = 0; i < 4; i++) r.error[i] = fused(errors[i], energy / product, filling[i]);
  return r;
}

CLIMB(climb32, correlate, 32)
CLIMB(climb128, correlate, 128)
CLIMB(climb512, correlate, 512)
