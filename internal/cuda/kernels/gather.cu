// Turns the Fourier matcher's inverse transforms into scores.
#include "score.h"
#include "spectrum.h"

struct GatherArgs {
  Surface scores;
  const Complex* planes;
  const Loudness* loudness;
  Batch batch;
  Limbs limbs;
  int colors;
  Scoring scoring;
  double error;  // of the transforms, as a share of their inputs' norms
  double margin;
};

// gather gives each thread one point of one pair of tiles. score reads the planes for one of its two positions.
template <class Score> DEVICE void gather(const GatherArgs& args, Score score) {
  const Batch& batch = args.batch;
  Place at;
  if (!place_of(at, batch.step_x, 1, batch.step_y)) return;
  UNROLL for (int part = 0; part < 2; part++) {
    int x, y;
    if (!batch.origin(block_y(), part, x, y) || (x += at.x) >= args.scores.width || (y += at.y) >= args.scores.height) continue;
    const Complex* point = args.planes + batch.offset(0, block_y()) + (at.y << batch.x_bits) + at.x;
    float* place = args.scores.row<float>(y) + x;
    *place = score(place, [&](int plane) -> double { return ((const double*)(point + batch.offset(plane, 0)))[part]; });
  }
}

KERNEL(gather_integers, GatherArgs, run_threads) {
  const Limbs& limbs = args.limbs;
  gather(args, [&](float* place, auto plane) {
    auto join = [&](int first, int count, int shift) {
      u64 total = 0;
      NO_UNROLL for (int i = 0; i < count; i++) total += (u64)(i64)__builtin_rint(plane(first + i)) << i * shift;
      return (i64)total;
    };
    int masked_colors = args.colors - limbs.first_masked;
    i64 sums[3] = {};
    UNROLL for (int c = 0; c < 3; c++) sums[c] = c < masked_colors ? join(limbs.pattern + c, 1, 0) : 0;
    i64 cross = join(0, limbs.pattern, limbs.pattern_bits), squares = join(limbs.pattern + masked_colors, limbs.squares, limbs.square_bits);
    return integer_score(args.scoring, place, cross, squares, sums);
  });
}

// The twin of backend.Pattern.ScoreEstimate. It leaves NaN where the noise drowns a score, for rescore to find.
KERNEL(gather_floats, GatherArgs, run_threads) {
  const Scoring& p = args.scoring;
  Loudness loudness = args.loudness[block_y()];
  double blocks = 1 << (args.batch.x_bits + args.batch.y_bits - fft_bits), n = p.count;
  // The sum of the colours' norms is at most √colors times the norm of them all.
  double sample_noise = args.error * __builtin_sqrt(args.colors * blocks * bits<double>(loudness.samples));
  double square_noise = args.error * __builtin_sqrt(blocks * bits<double>(loudness.squares) * n);
  gather(args, [&](float* place, auto plane) {
    int masked_colors = args.colors - args.limbs.first_masked;
    if (loudness.gaps != 0 && plane(masked_colors + 2) > 0.5) return p.method == sqdiff ? largest_float : 0.0f;
    double cross = plane(0), value = plane(masked_colors + 1), doubt = square_noise;
    if (p.method == sqdiff) value += p.energy - 2 * cross, doubt += 2 * sample_noise * __builtin_sqrt(p.energy) + p.energy * 0x1p-50;
    NO_UNROLL for (int c = 0; c < masked_colors; c++) {
      double sum = plane(1 + c);
      value -= sum * sum / n, doubt += 2 * sample_noise * __builtin_fabs(sum) / __builtin_sqrt(n);
    }
    return value > args.margin * doubt ? float_score(p, place, cross, value) : __builtin_nanf("");
  });
}
