// Climbs by edges.
#include "climb.h"

constexpr float faint_share = 0.05f;

// The places in a backend.Sighting.
enum { hidden, facing, pulling, heights, own, pulls, sighted = pulls + 4 };

// add is the twin of backend.Sighting.Add.
template <class T> DEVICE void add(float (&sums)[sighted], const Window<T>& window, const Cluster& c, float gain, float stray) {
  int lane = thread_index() % 32;
  float u = c.x[lane], v = c.y[lane], du = c.terms[0][lane], dv = c.terms[1][lane], height = c.values[lane], faint = faint_share * height;
  Point at = window.lay(u, v), step = window.turn(du, dv);
  float means[7], sides[7], rises[5], sideways[3];
  UNROLL for (int k = 0; k < 7; k++) {
    float x = fused(k - 3, step.x, at.x), y = fused(k - 3, step.y, at.y);
    float one = window.at({x + step.y, y - step.x}, 0), other = window.at({x - step.y, y + step.x}, 0);
    means[k] = (one + other) * (gain / 2), sides[k] = (other - one) * (gain / 4);
  }
  UNROLL for (int k = 0; k < 5; k++) rises[k] = means[k + 2] - means[k];
  UNROLL for (int k = 0; k < 3; k++) sideways[k] = sides[k + 1] + sides[k + 3] + 2 * sides[k + 2];
  if (!window.counts(at)) {
    sums[hidden] += c.weights[lane];
    return;
  }
  sums[facing] += c.weights[lane] * direction(rises[2], sideways[1], faint);

  bool late = rises[3] > max(rises[1], rises[2]), early = rises[1] > rises[2];
  auto at_peak = [&](float first, float second, float third) { return late ? third : early ? first : second; };
  float rise = at_peak(rises[1], rises[2], rises[3]), side = at_peak(sideways[0], sideways[1], sideways[2]);
  float before = rise - at_peak(rises[0], rises[1], rises[2]), after = rise - at_peak(rises[2], rises[3], rises[4]);
  float offset = (late ? 1 : early ? -1 : 0) + (before - after) / (2 * (before + after));
  float likeness = 4 * rise * rise / max(rise * rise + side * side, 9 * faint * faint) - 3;
  float weight = c.terms[2][lane] * likeness / (1 + offset * offset / (stray * stray));
  if (!(rise > 0 && before >= 0 && after >= 0 && weight > 0 && is_finite(rises[2]))) return;
  float x = weight * offset * du, y = weight * offset * dv;
  sums[pulling] += weight, sums[heights] += weight * rises[2], sums[own] += weight * height;
  sums[pulls] += x, sums[pulls + 1] += y, sums[pulls + 2] += v * x - u * y, sums[pulls + 3] += u * x + v * y;
}

template <class T, int threads> DEVICE Reading sight(const ClimbArgs& args, const Pose& p) {
  const Build& b = args.stage.build;
  Window<T> window(args, p);
  float sums[sighted] = {};
  NO_UNROLL for (int k = thread_index() / 32; k < args.stage.per_color; k += threads / 32) {
    add(sums, window, args.stage.clusters[k], p.sign * args.rules.gain, b.stray);
  }
  block_sums<threads>(sums);
  Reading r = {0, 1 - sums[hidden], 0, {}};
  if (!(sums[pulling] > 0)) return r;
  r.score = min(sums[facing] / r.visible, 1.0f), r.contrast = b.contrast * sums[heights] / sums[own];
  float all[4] = {sums[pulls], sums[pulls + 1], sums[pulls + 2], sums[pulls + 3]};
  UNROLL for (int i = 0; i < 4; i++) r.error[i] = dot(b.yield[i], all) / sums[pulling];
  return r;
}

CLIMB(sight32, sight, 32)
CLIMB(sight256, sight, 256)
