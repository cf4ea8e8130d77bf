// The vectors that a decoder expects of a macroblock, given its neighbours'.
#pragma once

#include "coder.h"

namespace h264 {

struct Expected {
  Vector predicted;  // what the difference is taken from [8.4.1.3]
  Vector skipped;    // that of P_Skip [8.4.1.1]
};

DEVICE int median(int a, int b, int c) { return clamp(c, min(a, b), max(a, b)); }

// expect takes a function that returns the Motion at an index. There is only one reference picture.
template <class F> DEVICE Expected expect(const H264Args& args, Site site, F motion_at) {
  auto neighbor = [&](Site n) {
    Motion m = motion_at((n.exists(args) ? n : site).index(args));
    return n.exists(args) && !m.intra ? m : Motion{0, 0, 0, true};
  };
  Motion a = neighbor(site.moved(-1, 0)), b = neighbor(site.moved(0, -1));
  Motion c = neighbor(site.moved(site.column + 1 < args.columns ? 1 : -1, -1));
  bool only_one = a.intra + b.intra + c.intra == 2;
  Vector predicted = only_one ? a.vector() + b.vector() + c.vector() : Vector{median(a.x, b.x, c.x), median(a.y, b.y, c.y)};
  auto still = [](Motion m) { return !m.intra && m.vector() == Vector{}; };
  return {predicted, site.column == 0 || site.row == 0 || still(a) || still(b) ? Vector{} : predicted};
}

}  // namespace h264
