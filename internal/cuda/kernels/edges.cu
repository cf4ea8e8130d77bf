// The sums of the frame and of its squares under the mask, from the mask's edges alone.
//
// When the mask moves one pixel right, its sums gain the pixels past its right edges and lose those on its left ones.
// This kernel stores those steps, starting left of the frame where the sums are zero; finish.cu adds them up.
#include "direct.h"

constexpr int edge_threads = 256, edge_height = 32;
constexpr int edge_rows = edge_height / (edge_threads / 32);  // of each thread, which has four columns

// An EdgePass covers one part of the mask. Its taps come in groups of four, first all that leave, then as many that enter.
// A tap is its word's offset in the tile, in bytes, shifted left by 5, plus the bits that it lies into that word.
struct EdgePass {
  int x, y, vectors, rows;
  int taps, groups;
};

struct EdgeArgs {
  Planes frame;
  Sums steps;  // of each colour's sum, then of the squares: low×low, and for two bytes low×high and high×high
  const EdgePass* passes;
  const Words4* taps;
  int pass_count, colors;
  int lead;  // how far left of the frame the steps start
};

// transpose turns four taps of four neighbouring positions into four positions of four taps.
DEVICE Words4 transpose(Words4 v) {
  u32 a = permute(v.x, v.y, 0x5140), b = permute(v.x, v.y, 0x7362), c = permute(v.z, v.w, 0x5140), d = permute(v.z, v.w, 0x7362);
  return Words4{permute(a, c, 0x5410), permute(a, c, 0x7632), permute(b, d, 0x5410), permute(b, d, 0x7632)};
}

template <int bytes> DEVICE void edges(const EdgeArgs& args) {
  // A tap on the last column reads one word past its row, which it then shifts out.
  constexpr int plane_bytes = (edge_height + pass_height - 1) * tile_pitch + 16, products = 2 * bytes - 1;
  SHARED Words4 memory[bytes * plane_bytes / 16];
  u8* tile = (u8*)memory;
  int left = thread_index() % 32 * 4, top = thread_index() / 32 * edge_rows;
  auto store = [&](int plane, int row, Words4 v) {
    int y = block_y() * edge_height + top + row;
    if (y < args.steps.height) *(Words4*)args.steps.at(plane, block_x() * tile_width + left, y) = v;
  };

  Words4 squares[edge_rows][products] = {};
  NO_UNROLL for (int color = 0; color < args.colors; color++) {
    Words4 sums[edge_rows][bytes] = {};
    NO_UNROLL for (int p = 0; p < args.pass_count; p++) {
      EdgePass pass = args.passes[p];
      int x0 = block_x() * tile_width + pass.x - args.lead, y0 = block_y() * edge_height + pass.y;
      const Words4* group = args.taps + pass.taps;
      Words4 next = read(group);
      sync_block();
      UNROLL for (int b = 0; b < bytes; b++) {
        stage<edge_threads>(
            pass.vectors, edge_height + pass.rows - 1,
            [&](int x, int y) { return args.frame.vector(color * bytes + b, x0 + x, y0 + y); },
            [&](int x, int y, Words4 v) { *(Words4*)(tile + b * plane_bytes + y * tile_pitch + x) = v; });
      }
      sync_block();

      // Dot products only add, so the totals change sign before and after the taps that leave.
      NO_UNROLL for (int side = 0; side < 2; side++) {
        UNROLL for (int row = 0; row < edge_rows; row++) {
          UNROLL for (int b = 0; b < bytes; b++) sums[row][b] = -sums[row][b];
          UNROLL for (int k = 0; k < products; k++) squares[row][k] = -squares[row][k];
        }
        NO_UNROLL for (int g = 0; g < pass.groups; g++) {
          Words4 taps = next;
          next = read(++group);  // the list is padded for this
          UNROLL for (int row = 0; row < edge_rows; row++) {
            Words4 v[bytes];
            UNROLL for (int b = 0; b < bytes; b++) {
              UNROLL for (int t = 0; t < 4; t++) {
                const u32* word = (const u32*)(tile + top * tile_pitch + left + (taps[t] >> 5) + b * plane_bytes + row * tile_pitch);
                v[b][t] = funnel(word[0], word[1], taps[t]);
              }
              v[b] = transpose(v[b]);
            }
            UNROLL for (int i = 0; i < 4; i++) {
              UNROLL for (int b = 0; b < bytes; b++) sums[row][b][i] = dot4(v[b][i], 0x01010101, sums[row][b][i]);
              UNROLL for (int k = 0; k < products; k++) squares[row][k][i] = dot4(v[k / 2][i], v[(k + 1) / 2][i], squares[row][k][i]);
            }
          }
        }
      }
    }
    UNROLL for (int row = 0; row < edge_rows; row++) store(color, row, bytes == 1 ? sums[row][0] : sums[row][0] + (sums[row][bytes - 1] << 8));
  }
  UNROLL for (int row = 0; row < edge_rows; row++) {
    UNROLL for (int k = 0; k < products; k++) store(args.colors + k, row, squares[row][k]);
  }
}

KERNEL(edges_u8, EdgeArgs, edge_threads, 4) { edges<1>(args); }
KERNEL(edges_u16, EdgeArgs, edge_threads, 2) { edges<2>(args); }
