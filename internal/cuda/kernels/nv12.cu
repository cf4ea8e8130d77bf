// The conversion to video samples. Each thread takes 16 pixels from each of two rows.
#include "surface.h"

// The twin of backend.NV12.
struct NV12 {
  int y[3], cb[3], cr[3];
  float scale;
};

struct NV12Args {
  Surface dst, src;  // dst is the luma, and the chroma follows its last row
  int covered_width, covered_height;
  NV12 conversion;
};

// weigh takes the levels of one pixel, or their sums over four.
template <int shift, int zero> DEVICE u8 weigh(const int (&weights)[3], int first, int second, int third) {
  return (weights[0] * first + weights[1] * second + weights[2] * third + (zero << shift) + (1 << (shift - 1))) >> shift;
}

// load_levels reads the first count of 16 pixels, each into the low three bytes of a word, and leaves the others alone.
template <class T, int S> DEVICE void load_levels(u32 (&pixels)[16], const T* from, int count, float scale) {
  constexpr int n = 16 / sizeof(T);
  UNROLL for (int start = 0; start < 16; start += n) {
    if (start >= count) break;
    auto in = Run<T, n * S>::load(from + start * S, (count - start) * S);
    auto level = [&](int i) -> u32 { return sizeof(T) == 1 ? (u8)in[i] : to_sample<u8>(in[i] * scale, 255); };
    UNROLL for (int i = 0; i < n; i++) {
      u32 pixel;
      if constexpr (S == 1) pixel = level(i) * 0x010101;
      else if constexpr (S * sizeof(T) == 4) pixel = in.words[i];
      else pixel = level(i * S) | level(i * S + 1) << 8 | level(i * S + 2) << 16;
      if (start + i < count) pixels[start + i] = pixel;
    }
  }
}

template <class T, int S> DEVICE void nv12(const NV12Args& args) {
  const NV12& c = args.conversion;
  Place at;
  if (!place_of(at, args.dst.width, 16, args.dst.height / 2)) return;
  int count = args.src.width - at.x;
  u32 pixels[2][16] = {};
  UNROLL for (int row = 0; row < 2; row++) {
    int y = 2 * at.y + row;
    if (y < args.covered_height) {
      load_levels<T, S>(pixels[row], args.src.row<T>(min(y, args.src.height - 1)) + at.x * S, count, c.scale);
    }
  }
  if (count < 16 && args.covered_width > args.src.width) {
    UNROLL for (int i = 1; i < 16; i += 2) {
      if (i == count) pixels[0][i] = pixels[0][i - 1], pixels[1][i] = pixels[1][i - 1];
    }
  }

  Run<u8, 16> luma[2], chroma;
  UNROLL for (int i = 0; i < 16; i += 2) {
    int sums[3] = {};
    UNROLL for (int corner = 0; corner < 4; corner++) {
      int row = corner / 2, x = i + corner % 2;
      u32 pixel = pixels[row][x];
      int first = pixel & 255, second = S == 1 ? first : pixel >> 8 & 255, third = S == 1 ? first : pixel >> 16 & 255;
      luma[row].set(x, weigh<15, 16>(c.y, first, second, third));
      sums[0] += first, sums[1] += second, sums[2] += third;
    }
    chroma.set(i, S == 1 ? 128 : weigh<17, 128>(c.cb, sums[0], sums[1], sums[2]));
    chroma.set(i + 1, S == 1 ? 128 : weigh<17, 128>(c.cr, sums[0], sums[1], sums[2]));
  }
  UNROLL for (int row = 0; row < 2; row++) luma[row].store(args.dst.row<u8>(2 * at.y + row) + at.x, at.count);
  chroma.store(args.dst.row<u8>(args.dst.height + at.y) + at.x, at.count);
}

#define TO_NV12(T, S) \
  KERNEL(nv12_##T##x##S, NV12Args, run_threads) { nv12<T, S>(args); }
EACH_FORMAT(TO_NV12)
