// Sums directly, in float64, the windows of a float frame that gather_floats or bars left as NaN.
//
// A team of threads takes one window at a time: a warp, or for a large pattern a block, so that no window takes long.
#include "score.h"
#include "spectrum.h"

constexpr int rescore_threads = 512;

struct RescoreArgs {
  Surface scores;
  Pixels frame;
  const double* planes;  // the pattern's colours, and last its mask
  Scoring scoring;
  int width, height;  // of the pattern
  int first, count;   // of the positions that this launch looks at
  int share;          // how many of them each team takes, at most one for each thread
};

// across_team combines the values of a whole team, in an order that is the same on every run.
template <int team, class T, class Combine> DEVICE T across_team(T v, Combine combine) {
  v = across_warp(v, combine);
  if constexpr (team > 32) {
    SHARED T warps[team / 32];
    sync_block();
    if (thread_index() % 32 == 0) warps[thread_index() / 32] = v;
    sync_block();
    v = warps[0];
    NO_UNROLL for (int w = 1; w < team / 32; w++) v = combine(v, warps[w]);
  }
  return v;
}

// score_directly has a whole team score one finite window.
template <int team> DEVICE float score_directly(const RescoreArgs& args, int x, int y) {
  const Scoring& scoring = args.scoring;
  Pixels frame = args.frame;
  frame.size = sizeof(float);
  int width = args.width, area = width * args.height;
  const u64* mask = (const u64*)(args.planes + (i64)frame.colors * area);
  auto sum = [](double v) { return across_team<team>(v, [](double a, double b) { return a + b; }); };
  double cross = 0, squares = 0;
  NO_UNROLL for (int c = 0; c < frame.colors; c++) {
    auto each_sample = [&](auto visit) {
      int right = team % width, down = team / width, k = thread_index() % team;
      NO_UNROLL for (int i = k % width, j = k / width; k < area; k += team, j += down) {
        float v = frame.at(x + i, y + j, c);
        double pattern = args.planes[(i64)c * area + k];
        if (mask[k]) visit(v, pattern);
        if ((i += right) >= width) i -= width, j++;
      }
    };
    // Even windows are the usual reason to be here, and telling so needs no float64, which most GPUs do slowly.
    float low = infinity, high = -infinity;
    each_sample([&](float v, double) { low = __builtin_fminf(low, v), high = __builtin_fmaxf(high, v); });
    low = across_team<team>(low, [](float a, float b) { return min(a, b); });
    high = across_team<team>(high, [](float a, float b) { return max(a, b); });
    if (low == high && (scoring.method == zncc || (scoring.method == ncc && low == 0))) continue;

    double mean = 0, share = scoring.method == sqdiff;
    if (scoring.method == zncc) each_sample([&](float v, double) { mean += v; });
    mean = sum(mean) / scoring.count;
    each_sample([&](float v, double pattern) {
      double d = v - __builtin_fma(share, pattern, mean);
      cross = __builtin_fma(d, pattern, cross), squares = __builtin_fma(d, d, squares);
    });
  }
  return float_score(scoring, args.scores.row<float>(y) + x, sum(cross), sum(squares));
}

template <int team> DEVICE void rescore(const RescoreArgs& args) {
  int member = thread_index() % team, first = (block_x() * (rescore_threads / team) + thread_index() / team) * args.share;
  auto x = [&](int of) { return (args.first + first + of) % args.scores.width; };
  auto y = [&](int of) { return (args.first + first + of) / args.scores.width; };
  float* score = args.scores.row<float>(y(member)) + x(member);
  bool doubtful = member < args.share && first + member < args.count && *score != *score;
  while (true) {
    int owner = across_team<team>(doubtful ? member : team, [](int a, int b) { return min(a, b); });
    if (owner == team) return;
    float v = score_directly<team>(args, x(owner), y(owner));
    if (member == owner) *score = v, doubtful = false;
  }
}

KERNEL(rescore_by_warps, RescoreArgs, rescore_threads, 3) { rescore<32>(args); }
KERNEL(rescore_by_blocks, RescoreArgs, rescore_threads, 3) { rescore<rescore_threads>(args); }
