// Correlation on the tensor cores: sums(x, y) = Σ table(i, j) × plane(x + i, y + j), exactly.
//
// A row of the pattern, shifted 16 times, is a banded matrix; its product with 8 rows of the frame is that row's share
// of 16×8 sums. One instruction takes 16 columns of the band from each of two rows, half a pass apart. The 8 rows of the
// frame lie 8 apart, so that the same registers serve the next 7 rows of sums with the pattern's earlier rows.
//
// Architectures: 80
#include "cross.h"

constexpr int tensor_threads = 128;

KERNEL(cross_tensor, CrossArgs, tensor_threads, 3) {
  SHARED Words4 memory[cross_tile_bytes / 16];
  u8* tile = (u8*)memory;
  int lane = thread_index() % 32, left = thread_index() / 32 * 32;
  u32 sums[8][2][4] = {};  // by row modulo 8, and by the warp's left and right 16 columns

  NO_UNROLL for (int p = args.starts[block_z()], end = args.starts[block_z() + 1]; p < end; p++) {
    Pass pass = args.passes[p];
    const Words4* table = args.table + pass.table + lane;
    // The band is fetched eight steps ahead; the table is padded for that.
    Words4 band[8];
    UNROLL for (int i = 0; i < 8; i++) band[i] = read(table + 32 * i);
    stage_pass<tensor_threads>(tile, args.frame, pass, tile_width / 16 + pass.columns - 1);
    if (pass.sum_shift) {
      UNROLL for (int i = 0; i < 64; i++) sums[i / 8][i / 4 % 2][i % 4] <<= pass.sum_shift;
    }

    int half = pass.rows / 2;
    const u8* corner = tile + row_offset(lane % 8 * 8 + lane / 8 % 2 * half) + left + lane / 16 * 16;
    NO_UNROLL for (int column = 0; column < pass.columns; column++) {
      const u8* rows = corner + column * 16;
      Words4 pixels[8];
      UNROLL for (int i = 0; i < 8; i++) pixels[i] = load_matrices(rows + row_offset(i));
      NO_UNROLL for (int y = 0; y < half; y += 8) {
        rows += row_offset(8), table += 32 * 8;
        UNROLL for (int i = 0; i < 8; i++) {
          UNROLL for (int j = 0; j < 8; j++) {
            Words4 v = pixels[(i + j) % 8];
            multiply_add(sums[j][0], band[i], v.x, v.y);
            multiply_add(sums[j][1], band[i], v.z, v.w);
            if (j == 0) pixels[i] = load_matrices(rows + row_offset(i));
          }
          band[i] = read(table + 32 * i);
        }
      }
    }
  }

  // The table orders the band's shifts so that each thread ends with two neighbouring sums.
  int x = block_x() * tile_width + left + lane / 4 * 2, top = block_y() * cross_height + lane % 4 * 16;
  u32* out = args.sums.at(block_z(), x, top);
  UNROLL for (int row = 0; row < 16; row++, out += args.sums.pitch) {
    if (top + row >= args.sums.height) break;
    UNROLL for (int side = 0; side < 2; side++) {
      *(Words2*)(out + 16 * side) = Words2{sums[row % 8][side][row / 8], sums[row % 8][side][row / 8 + 2]};
    }
  }
}
