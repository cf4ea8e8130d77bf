// Half floats, which textures hold, as float32.
#include "surface.h"

struct HalfArgs {
  Surface dst, src;  // the source's width counts samples
};

// The twin of half.Float32.
DEVICE u32 widen(u32 half) {
  u32 magnitude = half & 0x7FFF;
  if (magnitude < 0x400) magnitude = bits<u32>((float)magnitude * 0x1p-24f);
  else if (magnitude < 0x7C00) magnitude = (magnitude << 13) + ((127 - 15) << 23);
  else magnitude = magnitude << 13 | 0xFF << 23;
  return half >> 15 << 31 | magnitude;
}

KERNEL(from_half, HalfArgs, run_threads) {
  Place at;
  if (!place_of(at, args.src.width, 4, args.src.height)) return;
  auto in = Run<u16, 4>::load(args.src.row<u16>(at.y) + at.x, at.count);
  Run<u32, 4> out;
  UNROLL for (int i = 0; i < 4; i++) out.set(i, widen(in[i]));
  out.store(args.dst.row<u32>(at.y) + at.x, at.count);
}
