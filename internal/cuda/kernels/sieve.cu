// Scores only the tiles of a map that package sieve cannot rule out, for grey integer frames. The kernels run in their order here.
//
// Architectures: 80
#include "score.h"
#include "surface.h"

constexpr int coarsen_threads = 256, sift_threads = 256, verify_threads = 512;
constexpr int tile_columns = 32, tile_rows = 16, strip_columns = 1024;

// Strips are a copy of the frame, with a plane for each byte of a sample. Each holds all the pixels under its columns of
// the map, and room to read past them. So the pitch is the same for every frame, and tables can hold plain offsets.
struct Strips {
  u8* data;
  i64 strip_bytes, plane_bytes;
  int pitch, count;

  DEVICE u8* at(int strip, int x, int y) const { return data + strip * strip_bytes + (i64)y * pitch + x; }
};

// Tiles lists those that are to be scored.
struct Tiles {
  u32* marks;  // for each tile whether it is listed, and after them the length of the list
  u32* list;
  int columns, count;
};

struct CoarsenArgs {
  Surface frame, cells;
  Strips strips;
  Tiles tiles;
  int cell;
};

// coarsen adds up the cells, copies the strips, and empties the list.
template <class T> DEVICE void coarsen(const CoarsenArgs& args) {
  const Surface& frame = args.frame;
  const Strips& strips = args.strips;
  each_cell<coarsen_threads>(args.cells.width, args.cells.height, [&](int x, int y) {
    u32 sum = 0;
    NO_UNROLL for (int j = 0; j < args.cell; j += 4) {
      const T* rows[4];
      UNROLL for (int k = 0; k < 4; k++) rows[k] = frame.row<T>(y * args.cell + min(j + k, args.cell - 1)) + x * args.cell;
      _Pragma("unroll 2") for (int i = 0; i < args.cell; i++) {
        UNROLL for (int k = 0; k < 4; k++) sum += rows[k][i] * (u32)(j + k < args.cell);
      }
    }
    args.cells.row<float>(y)[x] = sum;
  });
  u32 vectors = strips.pitch / 16;
  each_cell<coarsen_threads>(vectors * strips.count, frame.height, [&](u32 column, int y) {
    int strip = column / vectors, x = column % vectors * 16, from = strip * strip_columns + x;
    if (from >= frame.width) return;
    auto run = Run<T, 16>::load(frame.row<T>(y) + from, frame.width - from);
    UNROLL for (int b = 0; b < (int)sizeof(T); b++) {
      Words4 v;
      UNROLL for (int i = 0; i < 4; i++) {
        if constexpr (sizeof(T) == 1) v[i] = run.words[i];
        else v[i] = permute(run.words[2 * i], run.words[2 * i + 1], 0x6420 + b * 0x1111);
      }
      *(Words4*)(strips.at(strip, x, y) + b * strips.plane_bytes) = v;
    }
  });
  each_cell<coarsen_threads>(args.tiles.count + 1, 1, [&](int i, int) { args.tiles.marks[i] = 0; });
}

KERNEL(coarsen_u8, CoarsenArgs, coarsen_threads) { coarsen<u8>(args); }
KERNEL(coarsen_u16, CoarsenArgs, coarsen_threads) { coarsen<u16>(args); }

// This is a sieve.Bound.
struct SieveBound {
  float blocks, miss, doubt, mirror;
};

struct SiftArgs {
  Surface cells, scores;
  Tiles tiles;
  // Four blocks at a time, each y << 16 | x. They are padded to whole rounds with the first, which adds nothing.
  const Words4* places;
  const Words4* weights;
  const Words4* phases;  // a sieve.Phase takes two
  SieveBound bound;
  int cell, rounds;
  int columns, rows;  // of the cells that windows start in
};

DEVICE float as_float(u32 v) { return bits<float>(v); }

DEVICE void list_tiles_around(const SiftArgs& args, int x, int y) {
  const Tiles& tiles = args.tiles;
  int left = max(x * args.cell - reach, 0) / tile_columns, right = min((x + 1) * args.cell - 1 + reach, args.scores.width - 1) / tile_columns;
  int top = max(y * args.cell - reach, 0) / tile_rows, bottom = min((y + 1) * args.cell - 1 + reach, args.scores.height - 1) / tile_rows;
  NO_UNROLL for (int row = top; row <= bottom; row++) {
    NO_UNROLL for (int tile = row * tiles.columns + left; tile <= row * tiles.columns + right; tile++) {
      if (!atomic_exchange(&tiles.marks[tile], 1)) tiles.list[atomic_add(&tiles.marks[tiles.count], 1)] = tile;
    }
  }
}

// A block tests 32×2 cells. Its warps share out the blocks of the sieve, and then the phases. It also clears the map.
KERNEL(sift, SiftArgs, sift_threads, 4) {
  constexpr int warps = sift_threads / 32, rows = 2, terms = 4, sum = terms, squares = terms + 1, sums = terms + 2;
  each_cell<sift_threads>((args.scores.width + 3) / 4, args.scores.height, [&](int column, int y) {
    Run<float, 4>{}.store(args.scores.row<float>(y) + 4 * column, args.scores.width - 4 * column);
  });

  int lane = thread_index() % 32, warp = thread_index() / 32, across = (args.columns + 31) / 32;
  int x = block_x() % across * 32 + lane, top = block_x() / across * rows;
  u32 pitch = args.cells.stride / sizeof(float);
  auto offset = [&](u32 place) { return (place >> 16) * pitch + (place & 0xFFFF); };
  const float* corners[rows];
  float origins[rows], own[rows][sums] = {};
  UNROLL for (int row = 0; row < rows; row++) {
    corners[row] = args.cells.row<float>(min(top + row, args.rows - 1)) + min(x, args.columns - 1);
    origins[row] = corners[row][offset(read(args.places).x)];
  }
  Words4 next = read(args.places + warp);
  NO_UNROLL for (int i = warp; i < args.rounds * warps; i += warps) {
    Words4 places = next;
    next = read(args.places + i + warps);  // the list is padded for this
    UNROLL for (int k = 0; k < 4; k++) {
      Words4 weights = read(args.weights + 4 * i + k);
      UNROLL for (int row = 0; row < rows; row++) {
        float d = corners[row][offset(places[k])] - origins[row];
        UNROLL for (int t = 0; t < terms; t++) own[row][t] = __builtin_fmaf(as_float(weights[t]), d, own[row][t]);
        own[row][sum] += d, own[row][squares] = __builtin_fmaf(d, d, own[row][squares]);
      }
    }
  }

  SHARED float by_warp[warps][rows][sums][32];
  SHARED u32 passed[rows][32];
  UNROLL for (int i = 0; i < rows * sums; i++) by_warp[warp][i / sums][i % sums][lane] = own[i / sums][i % sums];
  if (warp < rows) passed[warp][lane] = 0;
  sync_block();
  int row = warp % rows;
  float total[sums] = {};
  UNROLL for (int i = 0; i < warps * sums; i++) total[i % sums] += by_warp[i / sums][row][i % sums][lane];

  const SieveBound& bound = args.bound;
  float spread = total[squares] - total[sum] * total[sum] / bound.blocks, error = bound.doubt * total[squares], rest = spread + error;
  UNROLL for (int t = 0; t < terms; t++) rest -= total[t] * total[t];
  rest = __builtin_sqrtf(max(rest, 0.0f));
  float slip = bound.doubt * __builtin_sqrtf(total[squares]);
  bool passes = false;
  _Pragma("unroll 4") for (int i = warp / rows; i < args.cell * args.cell; i += warps / rows) {
    Words4 mix = args.phases[2 * i], more = args.phases[2 * i + 1];
    float dot = 0, need = as_float(more.y) - bound.miss;
    UNROLL for (int t = 0; t < terms; t++) dot = __builtin_fmaf(as_float(mix[t]), total[t], dot);
    float most = max(dot, bound.mirror * dot) + as_float(more.x) * rest + slip;
    passes |= need <= 0 || (most > 0 && most * most >= need * (spread - error));
  }
  if (passes) atomic_exchange(&passed[row][lane], 1);
  sync_block();
  if (warp < rows && passed[row][lane] && x < args.columns && top + row < args.rows) list_tiles_around(args, x, top + row);
}

// Taps turn a window's sums into those of the next. Each vector holds two pairs of offsets: one that leaves, one that enters.
struct Taps {
  const Words4* pairs;
  int rounds;  // of four vectors
};

struct VerifyArgs {
  Strips strips;
  Tiles tiles;
  Surface scores, mask;
  Scoring scoring;
  // The pattern is cut into columns of 32 bytes, with rows of zeros between them. Each byte of a sample has such a table.
  const Words2* table;
  int table_size, pattern_bytes;
  // A group is 32×32 pixels of the frame under a tile: their offset, and the place in the table of the row that they start on.
  const Words2* groups;
  int group_count;
  Taps right, down;
  u32* listed;  // in host memory
};

constexpr int verify_warps = verify_threads / 32;

// correlate gives each thread its position's sum of one plane × one table.
//
// An instruction multiplies one row of the frame with 16 rows of the pattern, one for each row of the tile. It takes the
// frame at 8 shifts, 4 pixels apart, and three more instructions fill in the shifts between. A warp takes every eighth
// row of the frame, so that half of the pattern's rows serve again.
DEVICE u64 correlate(const VerifyArgs& args, const u8* plane, const Words2* table) {
  SHARED Words4 by_warp[verify_warps][tile_rows][tile_columns / 4];
  int warp = thread_index() / 32, g = thread_index() % 32 / 4, t = thread_index() % 4, step = 8 * args.strips.pitch;
  plane += warp % 8 * args.strips.pitch + 8 * t + 4 * g, table += (warp % 8 - g - 8) * 4 + t;
  u32 sums[4][4] = {};
  Words2 next = args.groups[warp / 8];
  NO_UNROLL for (int i = warp / 8; i < args.group_count; i += 2) {
    Words2 group = next, pattern[5];
    next = args.groups[i + 2];  // the list is padded for this
    u32 pixels[4][3];
    UNROLL for (int j = 0; j < 5; j++) pattern[j] = (table + group.y)[j * 8 * 4];
    UNROLL for (int j = 0; j < 12; j++) pixels[j / 3][j % 3] = ((const u32*)(plane + (group.x + j / 3 * step)))[j % 3];
    UNROLL for (int j = 0; j < 4; j++) {
      Words4 a = {pattern[j + 1].x, pattern[j].x, pattern[j + 1].y, pattern[j].y};
      const u32* w = pixels[j];
      multiply_add(sums[0], a, w[0], w[1]);
      UNROLL for (int s = 1; s < 4; s++) multiply_add(sums[s], a, funnel(w[0], w[1], 8 * s), funnel(w[1], w[2], 8 * s));
    }
  }
  sync_block();
  UNROLL for (int i = 0; i < 4; i++) by_warp[warp][g + i / 2 * 8][2 * t + i % 2] = Words4{sums[0][i], sums[1][i], sums[2][i], sums[3][i]};
  sync_block();
  u64 total = 0;
  UNROLL for (int w = 0; w < verify_warps; w++) total += ((const u32*)by_warp[w])[thread_index()];
  return total;
}

// A Masked holds the sum of some samples and that of their squares. Differences wrap round.
struct Masked {
  u64 sum, squares;

  DEVICE void operator+=(Masked m) { sum += m.sum, squares += m.squares; }
};

// share_of_window returns this warp's part of the sums under the mask at one position, whose pixels are aligned.
template <int bytes> DEVICE Masked share_of_window(const VerifyArgs& args, const u8* corner) {
  u32 sums[bytes] = {}, products[2 * bytes - 1] = {}, columns = (args.mask.width + 15) / 16;
  NO_UNROLL for (u32 i = thread_index(); i < columns * args.mask.height; i += verify_threads) {
    u32 x = i % columns * 16, y = i / columns;
    Words4 counts = read((const Words4*)(args.mask.row<u8>(y) + x)) * 255, v[bytes];
    UNROLL for (int b = 0; b < bytes; b++) v[b] = counts & read((const Words4*)(corner + b * args.strips.plane_bytes + y * args.strips.pitch + x));
    UNROLL for (int w = 0; w < 4; w++) {
      UNROLL for (int b = 0; b < bytes; b++) sums[b] = dot4(v[b][w], 0x01010101, sums[b]);
      UNROLL for (int k = 0; k < 2 * bytes - 1; k++) products[k] = dot4(v[k / 2][w], v[(k + 1) / 2][w], products[k]);
    }
  }
  Masked own = {sums[0], products[0]};
  if constexpr (bytes == 2) own += {(u64)sums[1] << 8, ((u64)products[1] << 9) + ((u64)products[2] << 16)};
  return {warp_sum(own.sum), warp_sum(own.squares)};
}

// change returns what the sums gain as the window at a corner moves on. The host has made sure that 32 bits hold that for bytes.
template <int bytes> DEVICE Masked change(Taps taps, const u8* corner, i64 plane_bytes) {
  auto sample = [&](u32 offset) -> int { return bytes == 1 ? corner[offset] : corner[offset] | corner[plane_bytes + offset] << 8; };
  using Sum = Either<bytes == 1, int, i64>;
  int sum = 0;
  Sum squares = 0;
  NO_UNROLL for (int round = 0; round < taps.rounds; round++) {
    UNROLL for (int i = 0; i < 4; i++) {
      Words4 pairs = read(taps.pairs + 4 * round + i);
      UNROLL for (int k = 0; k < 4; k += 2) {
        int leaves = sample(pairs[k]), enters = sample(pairs[k + 1]);
        sum += enters - leaves, squares += (Sum)(enters - leaves) * (enters + leaves);
      }
    }
  }
  return {(u64)(i64)sum, (u64)(i64)squares};
}

DEVICE u64 sum_of_lanes_so_far(u64 v) {
  UNROLL for (int distance = 1; distance < 32; distance *= 2) {
    u64 low = shuffle_up(v, distance), high = shuffle_up(v >> 32, distance);
    if (thread_index() % 32 >= distance) v += high << 32 | low;
  }
  return v;
}

// A block takes a tile at a time, and a thread ends with one position. The sums under the mask are made in full for the
// first, and by steps from there: right along the top row, and then down.
template <int bytes> DEVICE void verify(const VerifyArgs& args) {
  SHARED Masked shares[verify_warps], steps[tile_rows][tile_columns];
  const Strips& strips = args.strips;
  int column = thread_index() % 32, row = thread_index() / 32;
  u32 listed = args.tiles.marks[args.tiles.count];
  if (block_x() == blocks_x() - 1 && thread_index() == 0) *args.listed = listed;
  NO_UNROLL for (u32 i = block_x(); i < listed; i += blocks_x()) {
    u32 tile = args.tiles.list[i], left = tile % args.tiles.columns * tile_columns, top = tile / args.tiles.columns * tile_rows;
    const u8* corner = strips.at(left / strip_columns, left % strip_columns, top);
    if (Masked share = share_of_window<bytes>(args, corner); column == 0) shares[row] = share;
    u64 cross = 0;
    NO_UNROLL for (int pass = 0; pass < bytes * args.pattern_bytes; pass++) {
      int b = pass % bytes, c = pass / bytes;
      cross += correlate(args, corner + b * strips.plane_bytes, args.table + c * args.table_size) << 8 * (b + c);
    }

    const u8* before = corner + (row > 0 ? (row - 1) * strips.pitch + column : max(column - 1, 0));
    Masked own = change<bytes>({row > 0 ? args.down.pairs : args.right.pairs, row > 0 ? args.down.rounds : args.right.rounds}, before, strips.plane_bytes);
    if (row == 0) {
      if (column == 0) {
        own = {};
        UNROLL for (int w = 0; w < verify_warps; w++) own += shares[w];
      }
      own = {sum_of_lanes_so_far(own.sum), sum_of_lanes_so_far(own.squares)};
    }
    steps[row][column] = own;
    sync_block();
    _Pragma("unroll 4") for (int above = 0; above < row; above++) own += steps[above][column];
    if (int x = left + column, y = top + row; x < args.scores.width && y < args.scores.height) {
      float* place = args.scores.row<float>(y) + x;
      *place = integer_score(args.scoring, place, cross, own.squares, {(i64)own.sum, 0, 0});
    }
  }
}

KERNEL(verify_u8, VerifyArgs, verify_threads, 2) { verify<1>(args); }
KERNEL(verify_u16, VerifyArgs, verify_threads, 2) { verify<2>(args); }
