// Codes the difference between a macroblock and its prediction, and reconstructs it as a decoder will.
#pragma once

#include "cavlc.h"
#include "transform.h"

namespace h264 {

// scan_position is where a coefficient comes in the zig-zag scan [8.5.6].
DEVICE int scan_position(int x, int y) { return 0xFEA9'DB83'C742'6510 >> 4 * (4 * y + x) & 15; }

// A Residual is one lane's part.
struct Residual {
  Samples decoded;
  Summary summary;
  bool illegal;  // it needs numbers that the standard does not allow
};

// levels_in is maxNumCoeff for a lane.
DEVICE int levels_in(int lane, bool intra) {
  return lane < chroma_lane ? 16 - intra : lane < luma_dc_lane ? 15 : lane == luma_dc_lane ? 16 * intra : lane < idle_lane ? 4 : 0;
}

// code_residual leaves the lanes' bits in the macroblock.
template <bool intra> DEVICE Residual code_residual(Macroblock& mb, Block b, const Quantizer& q, const Samples& source, const Samples& prediction) {
  constexpr int rounding = intra ? 3 : 4;
  SHARED int levels[16][32];
  int lane = thread_index(), v[16], largest = 0;
  bool luma = b.plane == 0, has_samples = lane < luma_dc_lane, dc_apart = intra || !luma;
  auto keep = [&](int level, int position, int column) {
    if (has_samples) levels[position][column] = clamp(level, -largest_level, largest_level);
    largest = max(largest, abs(level));
  };
  transform(v, source, prediction);

  int dc = dc_transform<intra>(v[0], luma);
  dc = dc_apart ? q.level<rounding>(dc, 0, luma ? 2 : 1) : q.level<rounding>(v[0], 0);
  auto frequency = [](int at) { return 0x2130 >> at & 3; };  // see dc_transform
  if (!dc_apart) keep(dc, 0, lane);
  else if (luma) keep(dc, scan_position(frequency(b.x), frequency(b.y)), luma_dc_lane);
  else keep(dc, lane % 4, chroma_dc_lane + b.plane - 1);
  int spread = dc_transform<intra>(dc, luma) * q.step[0];
  v[0] = !dc_apart ? dc * q.step[0] : luma ? (spread + 2) >> 2 : spread >> 1;

  UNROLL for (int i = 1; i < 16; i++) {
    int level = q.level<rounding>(v[i], i);
    if (has_samples) levels[scan_position(i % 4, i / 4) - dc_apart][lane] = level;  // at most 1,632
    v[i] = level * q.step[Quantizer::kind(i)];
  }
  inverse_transform(v);
  // Decoders may work in 16 bits [8.5.12.2]. No value on the way is more than 1.2 times the largest at the end.
  int peak = 0;
  UNROLL for (int i = 0; i < 16; i++) peak = max(peak, abs(v[i]));
  Samples decoded = Samples::from([&](int x, int y) { return clip(prediction.at(x, y) + ((v[4 * y + x] + 32) >> 6)); });

  sync_block();
  Summary summary = code_levels({&mb.bits[0][lane]}, levels_in(lane, intra), [&](int i) { return levels[i][lane]; });
  return {decoded, summary, has_samples && (largest > largest_level || peak > 27000)};
}

DEVICE int squared_error(const Samples& a, const Samples& b) {
  int sum = 0;
  UNROLL for (int i = 0; i < 16; i++) sum += (a.at(i % 4, i / 4) - b.at(i % 4, i / 4)) * (a.at(i % 4, i / 4) - b.at(i % 4, i / 4));
  return sum;
}

// prune drops the parts of an inter residual that are not worth their bits: a block of luma, a quarter of it, the
// chroma, or everything. overhead is the bits that the macroblock would save by having none.
DEVICE void prune(Residual& r, const Samples& source, const Samples& prediction, Price price, int overhead) {
  constexpr int quarter_bits = 5, chroma_bits = 4;  // roughly, for the pattern and for empty blocks
  int lane = thread_index();
  bool luma = lane < chroma_lane;
  int gain = lane < luma_dc_lane ? 16 * (squared_error(source, prediction) - squared_error(source, r.decoded)) : 0;
  if (r.summary.total) gain -= price.squared * (r.summary.length + token(r.summary, lane > luma_dc_lane ? -1 : 0).length - 1);
  bool kept = !luma || gain > 0;

  int four = group_sum<4>(kept ? gain : 0), eight = four + shuffle_xor(four, 4), sixteen = eight + shuffle_xor(eight, 8);
  int part = luma ? four - quarter_bits * price.squared : sixteen - chroma_bits * price.squared;
  int whole = warp_sum((luma ? lane % 4 == 0 : lane == chroma_lane) ? max(part, 0) : 0);
  kept = kept && part > 0 && whole > overhead * price.squared;
  r.decoded = pick(kept, r.decoded, prediction);
  if (!kept) r.summary = {}, r.illegal = false;
}

}  // namespace h264
