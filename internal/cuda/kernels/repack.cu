// Kernels that put the same picture in another form: a copy, its luma, or planes of single bytes.
#include "surface.h"

struct RepackArgs {
  Surface dst, src;
  int reversed;  // whether blue comes first
};

// The surfaces' widths count bytes here.
KERNEL(copy, RepackArgs, run_threads) {
  Place at;
  if (!place_of(at, args.src.width, 16, args.src.height)) return;
  Run<u8, 16>::load(args.src.row<u8>(at.y) + at.x, at.count).store(args.dst.row<u8>(at.y) + at.x, at.count);
}

// The twin of backend.IntegerLuma and backend.FloatLuma.
template <class T, int S> DEVICE void luma(const RepackArgs& args) {
  constexpr int n = 16 / sizeof(T);
  Place at;
  if (!place_of(at, args.src.width, n, args.src.height)) return;
  auto in = Run<T, n * S>::load(args.src.row<T>(at.y) + at.x * S, at.count * S);
  Run<T, n> out;
  UNROLL for (int i = 0; i < n; i++) {
    T first = in[i * S], g = in[i * S + 1], third = in[i * S + 2];
    T r = args.reversed ? third : first, b = args.reversed ? first : third;
    if constexpr (is_float<T>) out.set(i, 0.299 * r + 0.587 * g + 0.114 * b);
    else out.set(i, (299u * r + 587u * g + 114u * b + 500) / 1000);
  }
  out.store(args.dst.row<T>(at.y) + at.x, at.count);
}

#define LUMA(T, S) \
  KERNEL(luma_##T##x##S, RepackArgs, run_threads) { luma<T, S>(args); }
LUMA(u8, 3)
LUMA(u8, 4)
LUMA(u16, 3)
LUMA(u16, 4)
LUMA(float, 3)
LUMA(float, 4)

// split stacks one plane under another in dst: the low byte of red, any high byte, then green's and blue's.
// The rows of dst are aligned, and padded to whole vectors.
template <class T, int S> DEVICE void split(const RepackArgs& args) {
  constexpr int colors = S == 1 ? 1 : 3, bytes = sizeof(T);
  Place at;
  if (!place_of(at, args.src.width, 16, args.src.height)) return;
  auto in = Run<T, 16 * S>::load(args.src.row<T>(at.y) + at.x * S, at.count * S);
  UNROLL for (int plane = 0; plane < colors * bytes; plane++) {
    int lane = plane / bytes, byte = plane % bytes, channel = args.reversed ? colors - 1 - lane : lane;
    Run<u8, 16> out;
    UNROLL for (int i = 0; i < 16; i++) out.set(i, in[i * S + lane] >> 8 * byte);
    *(Words4*)(args.dst.row<u8>((channel * bytes + byte) * args.src.height + at.y) + at.x) =
        Words4{out.words[0], out.words[1], out.words[2], out.words[3]};
  }
}

#define SPLIT(T, S) \
  KERNEL(split_##T##x##S, RepackArgs, run_threads) { split<T, S>(args); }
EACH_LAYOUT(SPLIT, u8)
EACH_LAYOUT(SPLIT, u16)
