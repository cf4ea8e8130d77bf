// Kernels that move whole pixels, whatever is in them.
#include "surface.h"

struct OrientArgs {
  Surface dst, src;
};

// Pixels are the fewest of this size that fill whole vectors.
template <int size> struct Pixels : Run<u8, size % 3 ? 16 : 48> {
  static constexpr int bytes = size % 3 ? 16 : 48, count = bytes / size;
};

template <int size> DEVICE void mirror(const OrientArgs& args) {
  using P = Pixels<size>;
  Place at;
  if (!place_of(at, args.dst.width, P::count, args.dst.height)) return;
  const u8* from = args.src.row<u8>(at.y);
  u8* to = args.dst.row<u8>(at.y) + at.x * size;
  if (at.count < P::count) {
    NO_UNROLL for (int i = 0; i < at.count * size; i++) to[i] = from[(at.count - 1 - i / size) * size + i % size];
    return;
  }
  auto in = P::load(from + (at.count - P::count) * size);
  P out;
  UNROLL for (int i = 0; i < P::bytes; i++) out.set(i, in[(P::count - 1 - i / size) * size + i % size]);
  out.store(to, P::bytes);
}

// A block takes a square of pixels through shared memory, so that it both reads and writes along rows.
template <int size> DEVICE void transposed(const OrientArgs& args) {
  using P = Pixels<size>;
  using Piece = Either<size % 4 == 0, u32, Either<size % 2 == 0, u16, u8>>;
  constexpr int side = size <= 4 ? 64 : 32, vectors = side * size / 16, runs = side / P::count;
  constexpr int pitch = side * size / 4 + 1, pieces = size / sizeof(Piece);  // an odd pitch spreads a column over the banks
  SHARED u32 tile[side][pitch];
  u32 tiles_across = (args.src.width + side - 1) / side;
  int left = block_x() % tiles_across * side, top = block_x() / tiles_across * side;
  int width = min(side, args.src.width - left), height = min(side, args.src.height - top);

  constexpr int loads = (side * vectors + run_threads - 1) / run_threads;
  Run<u8, 16> in[loads];
  UNROLL for (int i = 0; i < loads; i++) {
    u32 cell = i * run_threads + thread_index();
    int y = cell / vectors, x = cell % vectors * 16;
    if (y < height && x < width * size) in[i] = Run<u8, 16>::load(args.src.row<u8>(top + y) + left * size + x, width * size - x);
  }
  UNROLL for (int i = 0; i < loads; i++) {
    u32 cell = i * run_threads + thread_index();
    if (cell >= side * vectors) break;
    UNROLL for (int j = 0; j < 4; j++) tile[cell / vectors][cell % vectors * 4 + j] = in[i].words[j];
  }
  sync_block();

  NO_UNROLL for (u32 cell = thread_index(); cell < (u32)width * runs; cell += run_threads) {
    int x = cell / runs, y = cell % runs * P::count;
    if (y >= height) continue;
    Run<Piece, P::count * pieces> column;
    UNROLL for (int i = 0; i < P::count * pieces; i++) column.set(i, ((const Piece*)tile[y + i / pieces])[x * pieces + i % pieces]);
    bits<P>(column).store(args.dst.row<u8>(left + x) + (top + y) * size, (height - y) * size);
  }
}

#define ORIENT(T, S)                                                                   \
  KERNEL(mirror_##T##x##S, OrientArgs, run_threads) { mirror<S * sizeof(T)>(args); } \
  KERNEL(transpose_##T##x##S, OrientArgs, run_threads) { transposed<S * sizeof(T)>(args); }
EACH_FORMAT(ORIENT)
