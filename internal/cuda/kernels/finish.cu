// Scores from planes of sums alone, for a ragged mask, whose sums are correlations like the pattern's.
#include "direct.h"

struct FinishArgs {
  Outlet outlet;
  Sums masked;  // each colour's sum, then the squares
};

template <int bytes, int colors> DEVICE void finish(const FinishArgs& args) {
  Place at;
  if (!place_of(at, args.outlet.scores.width, 4, args.outlet.scores.height)) return;
  Words4 sums[colors], squares[2 * bytes - 1];
  UNROLL for (int c = 0; c < colors; c++) sums[c] = read((const Words4*)args.masked.at(c, at.x, at.y));
  UNROLL for (int k = 0; k < 2 * bytes - 1; k++) squares[k] = read((const Words4*)args.masked.at(colors + k, at.x, at.y));
  args.outlet.put(at.x, at.y, sums, squares);
}

#define FINISH(T, colors) \
  KERNEL(finish_##T##x##colors, FinishArgs, run_threads) { finish<sizeof(T), colors>(args); }
FINISH(u8, 1)
FINISH(u8, 3)
FINISH(u16, 1)
FINISH(u16, 3)
