// Makes a frame's pyramid, and the canvas for a sweep, with a thread for each sample.
#include "level.h"

struct LevelArgs {
  Level dst, src;
  int margin;
  float faint;
};

DEVICE float blend(float a, float b, float c, float d) { return (a + d) * 0.125f + (b + c) * 0.375f; }

// backend.Halve.
template <class T> DEVICE void halve(const LevelArgs& args) {
  Place at;
  if (!place_of(at, args.dst.surface.width, 1, args.dst.surface.height)) return;
  float near[4][4], columns[4];
  UNROLL for (int i = 0; i < 16; i++) near[i / 4][i % 4] = args.src.nearest<T>(2 * at.x - 1 + i % 4, 2 * at.y - 1 + i / 4, block_y());
  UNROLL for (int i = 0; i < 4; i++) columns[i] = blend(near[0][i], near[1][i], near[2][i], near[3][i]);
  float v = blend(columns[0], columns[1], columns[2], columns[3]);
  if (is_float<T> && !is_finite(v)) {
    float sum = 0, count = 0;
    UNROLL for (int i = 0; i < 16; i++) {
      if (is_finite(near[i / 4][i % 4])) sum += near[i / 4][i % 4], count++;
    }
    v = sum / count;
  }
  *args.dst.at<float>(at.x, at.y, block_y()) = v;
}

// backend.Prime.
template <class T> DEVICE void prime(const LevelArgs& args) {
  Place at;
  if (!place_of(at, args.dst.surface.width, 1, args.dst.surface.height)) return;
  int x = at.x - args.margin, y = at.y - args.margin;
  float v = 0;
  if (args.faint == 0) {
    v = args.src.nearest<T>(x, y, block_y());
  } else if (x >= 0 && y >= 0 && x < args.src.surface.width && y < args.src.surface.height) {
    float n[3][3];
    UNROLL for (int i = 0; i < 9; i++) n[i / 3][i % 3] = args.src.nearest<T>(x - 1 + i % 3, y - 1 + i / 3, 0);
    float across = ((n[0][2] - n[0][0]) + (n[2][2] - n[2][0]) + 2 * (n[1][2] - n[1][0])) / 4;
    float down = ((n[2][0] - n[0][0]) + (n[2][2] - n[0][2]) + 2 * (n[2][1] - n[0][1])) / 4;
    v = block_y() == 0 ? direction(across, down, args.faint) : direction(down, across, args.faint);
  }
  *args.dst.at<float>(at.x, at.y, block_y()) = v;
}

#define LEVELS(T)                                                \
  KERNEL(halve_##T, LevelArgs, run_threads) { halve<T>(args); } \
  KERNEL(prime_##T, LevelArgs, run_threads) { prime<T>(args); }
LEVELS(u8)
LEVELS(u16)
LEVELS(float)
