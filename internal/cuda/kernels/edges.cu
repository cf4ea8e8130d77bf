// Scores, with the sums of the frame and of its squares under the mask taken from the mask's edges.
//
// When the mask moves one pixel right, its sums gain the pixels past its right edges and lose those on its left ones.
// A warp takes a few rows of a tile. It sums the whole mask only at their first position, and adds up the steps from there.
//
// Architectures: 53 61
#include "direct.h"

constexpr int edge_threads = 256;
// Each row of pixels starts eight banks on from the last.
constexpr int edge_pitch = (tile_vectors + 2) * 16;

// An EdgePass covers one part of the mask.
struct EdgePass {
  int x, y, vectors, rows;
  int taps, groups;   // of four taps: first all that leave, then as many that enter
  int words, rounds;  // of 32 words
};

struct EdgeArgs {
  Planes frame;
  Outlet outlet;
  const EdgePass* passes;
  const Words4* taps;   // each is its word's offset in the tile shifted left by 5, plus how many bits into the word it lies
  const Words2* words;  // each is an offset in the tile, and the four bytes of the mask there
  int pass_count;
};

// Moments are the sums of each byte of a sample, followed by those of the products of its bytes.
template <int bytes> struct Moments {
  static constexpr int products = 2 * bytes - 1, count = bytes + products;
  u32 of[count] = {};

  // add takes four samples.
  DEVICE void add(const u32 (&v)[bytes]) {
    UNROLL for (int b = 0; b < bytes; b++) of[b] = dot4(v[b], 0x01010101, of[b]);
    UNROLL for (int k = 0; k < products; k++) of[bytes + k] = dot4(v[k / 2], v[(k + 1) / 2], of[bytes + k]);
  }
};

template <int bytes> struct Rows {
  static constexpr int rows = 4 / bytes, height = rows * edge_threads / 32, count = Moments<bytes>::count;
  static constexpr int plane_bytes = (height + pass_height - 1) * edge_pitch;

  const u8* tile;  // from this warp's first row
  int lane = thread_index() % 32;
  Moments<bytes> steps[rows][4];
  // Lane row × count + k keeps moment k of that row's first position, which saves every lane the registers for them all.
  u32 start = 0;

  DEVICE const u32* word(int byte, int row, u32 offset) const { return (const u32*)(tile + offset + byte * plane_bytes + row * edge_pitch); }

  DEVICE void add_starts(const Words2* words, int rounds) {
    Moments<bytes> sums[rows];
    Words2 next = words[lane];
    NO_UNROLL for (int i = 1; i <= rounds; i++) {
      Words2 mask = next;
      next = words[32 * i + lane];  // the list is padded for this
      UNROLL for (int row = 0; row < rows; row++) {
        u32 v[bytes];
        UNROLL for (int b = 0; b < bytes; b++) v[b] = *word(b, row, mask.x) & mask.y;
        sums[row].add(v);
      }
    }
    UNROLL for (int i = 0; i < rows * count; i++) {
      u32 total = warp_sum(sums[i / count].of[i % count]);
      if (lane == i) start += total;
    }
  }

  // add_steps changes the steps' sign first. Dot products only add, so that is how the taps that leave are taken off.
  DEVICE void add_steps(const Words4* group, int groups) {
    UNROLL for (int i = 0; i < rows * 4 * count; i++) steps[i / count / 4][i / count % 4].of[i % count] *= -1;
    Words4 next = read(group);
    NO_UNROLL for (int g = 0; g < groups; g++) {
      Words4 taps = next;
      next = read(++group);  // the list is padded for this
      UNROLL for (int row = 0; row < rows; row++) {
        Words4 pixels[bytes];
        UNROLL for (int b = 0; b < bytes; b++) {
          UNROLL for (int t = 0; t < 4; t++) {
            const u32* first = word(b, row, taps[t] >> 5) + lane;
            pixels[b][t] = funnel(first[0], first[1], taps[t]);
          }
          pixels[b] = transpose(pixels[b]);
        }
        UNROLL for (int i = 0; i < 4; i++) {
          u32 v[bytes];
          UNROLL for (int b = 0; b < bytes; b++) v[b] = pixels[b][i];
          steps[row][i].add(v);
        }
      }
    }
  }

  // take returns moment k at this thread's four positions in a row, and clears it.
  DEVICE Words4 take(int row, int k) {
    Words4 v;
    u32 own = 0;
    UNROLL for (int i = 0; i < 4; i++) v[i] = own, own += steps[row][i].of[k], steps[row][i].of[k] = 0;
    u32 total = own, first = shuffle_from(start, row * count + k);
    if (lane == row * count + k) start = 0;
    UNROLL for (int distance = 1; distance < 32; distance *= 2) {
      u32 before = shuffle_up(total, distance);
      if (lane >= distance) total += before;
    }
    return v + (first + total - own);
  }
};

template <int bytes, int colors> DEVICE void edges(const EdgeArgs& args) {
  using Warp = Rows<bytes>;
  SHARED Words4 memory[bytes * Warp::plane_bytes / 16];
  u8* tile = (u8*)memory;
  int left = block_x() * tile_width, top = block_y() * Warp::height, down = thread_index() / 32 * Warp::rows;
  Warp warp;
  warp.tile = tile + down * edge_pitch;

  Words4 sums[Warp::rows][colors] = {};
  NO_UNROLL for (int color = 0; color < colors; color++) {
    NO_UNROLL for (int p = 0; p < args.pass_count; p++) {
      EdgePass pass = args.passes[p];
      sync_block();
      UNROLL for (int b = 0; b < bytes; b++) {
        stage<edge_threads>(
            pass.vectors, Warp::height + pass.rows - 1,
            [&](int x, int y) { return args.frame.vector(color * bytes + b, left + pass.x + x, top + pass.y + y); },
            [&](int x, int y, Words4 v) { *(Words4*)(tile + b * Warp::plane_bytes + y * edge_pitch + x) = v; });
      }
      sync_block();
      warp.add_starts(args.words + pass.words, pass.rounds);
      NO_UNROLL for (int side = 0; side < 2; side++) warp.add_steps(args.taps + pass.taps + side * pass.groups, pass.groups);
    }
    // The colours move down the array, since registers cannot be indexed by one.
    UNROLL for (int row = 0; row < Warp::rows; row++) {
      UNROLL for (int c = 1; c < colors; c++) sums[row][c - 1] = sums[row][c];
      sums[row][colors - 1] = warp.take(row, 0);
      if (bytes == 2) sums[row][colors - 1] += warp.take(row, 1) << 8;
    }
  }
  UNROLL for (int row = 0; row < Warp::rows; row++) {
    Words4 squares[2 * bytes - 1];
    UNROLL for (int k = 0; k < 2 * bytes - 1; k++) squares[k] = warp.take(row, bytes + k);
    args.outlet.put(left + 4 * warp.lane, top + down + row, sums[row], squares);
  }
}

#define EDGES(T, colors, resident) \
  KERNEL(edges_##T##x##colors, EdgeArgs, edge_threads, resident) { edges<sizeof(T), colors>(args); }
EDGES(u8, 1, 4)
EDGES(u8, 3, 2)
EDGES(u16, 1, 3)
EDGES(u16, 3, 2)
