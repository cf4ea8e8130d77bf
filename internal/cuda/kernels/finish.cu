// Turns the direct matcher's planes of sums into scores. A block takes one row.
#include "direct.h"
#include "score.h"

constexpr int finish_threads = 256, finish_warps = finish_threads / 32;

struct FinishArgs {
  Surface scores;
  Sums cross;   // plane k counts 256^k times
  Sums masked;  // ordered as the steps of edges.cu
  Scoring scoring;
  int cross_planes;
  int lead;  // if not 0, masked holds steps that start this far left of the map
};

// accumulate replaces each step by the total of those before it in the row. carry holds that of the earlier rounds.
template <int planes> DEVICE void accumulate(Words4 (&steps)[planes], u32 (&carry)[planes]) {
  SHARED u32 warp_totals[planes][finish_warps];
  int lane = thread_index() % 32, warp = thread_index() / 32;
  sync_block();
  UNROLL for (int p = 0; p < planes; p++) {
    Words4 v = steps[p];
    u32 own = v.x + v.y + v.z + v.w, total = own;
    UNROLL for (int distance = 1; distance < 32; distance *= 2) {
      u32 before = shuffle_up(total, distance);
      if (lane >= distance) total += before;
    }
    if (lane == 31) warp_totals[p][warp] = total;
    steps[p] = Words4{0, v.x, v.x + v.y, v.x + v.y + v.z} + (total - own + carry[p]);
  }
  sync_block();
  UNROLL for (int p = 0; p < planes; p++) {
    u32 before = 0;
    UNROLL for (int w = 0; w < finish_warps; w++) before += w < warp ? warp_totals[p][w] : 0, carry[p] += warp_totals[p][w];
    steps[p] += before;
  }
}

template <int bytes, int colors> DEVICE void finish(const FinishArgs& args) {
  constexpr int planes = colors + 2 * bytes - 1;
  int y = block_x();
  u32 carry[planes] = {};
  NO_UNROLL for (int start = -args.lead; start < args.scores.width; start += 4 * finish_threads) {
    int x = start + 4 * thread_index(), count = args.scores.width - x;
    Words4 masked[planes] = {}, cross[bytes + 1] = {};
    if (count > 0) {
      UNROLL for (int p = 0; p < planes; p++) masked[p] = read((const Words4*)args.masked.at(p, x + args.lead, y));
      UNROLL for (int p = 0; p <= bytes; p++) {
        if (x >= 0 && p < args.cross_planes) cross[p] = read((const Words4*)args.cross.at(p, x, y));
      }
    }
    if (args.lead) accumulate(masked, carry);
    if (x < 0 || count <= 0) continue;

    Run<float, 4> out;
    UNROLL for (int i = 0; i < 4; i++) {
      i64 product = 0, squares = masked[colors][i], sums[colors];
      UNROLL for (int p = 0; p <= bytes; p++) product += (i64)cross[p][i] << 8 * p;
      if constexpr (bytes == 2) squares += ((i64)masked[colors + 1][i] << 9) + ((i64)masked[colors + 2][i] << 16);
      UNROLL for (int c = 0; c < colors; c++) sums[c] = masked[c][i];
      // Saying how small these are saves most of the multiplications.
      Scoring scoring = args.scoring;
      scoring.count = (u32)scoring.count;
      UNROLL for (int c = 0; c < colors; c++) scoring.sums[c] = (u32)scoring.sums[c];
      out.set(i, integer_score<Either<bytes == 1, i64, i128>>(scoring, product, squares, sums));
    }
    out.store(args.scores.row<float>(y) + x, count);
  }
}

#define FINISH(T, colors) \
  KERNEL(finish_##T##x##colors, FinishArgs, finish_threads) { finish<sizeof(T), colors>(args); }
FINISH(u8, 1)
FINISH(u8, 3)
FINISH(u16, 1)
FINISH(u16, 3)
