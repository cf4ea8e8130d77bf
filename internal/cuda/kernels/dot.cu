// Correlation by dot products of four bytes, for GPUs without tensor cores: the same sums as in tensor.cu.
//
// A thread makes 4×8 sums. The table holds each word of the pattern shifted four times, so the frame's words stay aligned.
//
// Architectures: 53 61
#include "cross.h"

constexpr int dot_threads = 256;

KERNEL(cross_dot, CrossArgs, dot_threads) {
  SHARED Words4 memory[cross_tile_bytes / 16];
  u8* tile = (u8*)memory;
  int left = thread_index() % 32 * 4, top = thread_index() / 32 * 8;
  Words4 sums[8] = {};

  NO_UNROLL for (int p = args.starts[block_z()], end = args.starts[block_z() + 1]; p < end; p++) {
    Pass pass = args.passes[p];
    const Words4* table = args.table + pass.table;
    stage_pass<dot_threads>(tile, args.frame, pass, tile_width / 16 + (pass.columns + 2) / 4);
    UNROLL for (int j = 0; j < 8; j++) sums[j] <<= pass.sum_shift;

    NO_UNROLL for (int column = 0; column < pass.columns; column++) {
      const u8* rows = tile + row_offset(top) + left + column * 4;
      u32 pixels[8];
      UNROLL for (int i = 0; i < 8; i++) pixels[i] = *(const u32*)(rows + row_offset(i));
      NO_UNROLL for (int y = 0; y < pass.rows; y += 8) {
        rows += row_offset(8);
        UNROLL for (int i = 0; i < 8; i++) {
          Words4 band = read(table++);
          UNROLL for (int k = 0; k < 32; k++) sums[k / 4][k % 4] = dot4(pixels[(i + k / 4) % 8], band[k % 4], sums[k / 4][k % 4]);
          pixels[i] = *(const u32*)(rows + row_offset(i));
        }
      }
    }
  }

  UNROLL for (int j = 0; j < 8; j++) {
    int y = block_y() * cross_height + top + j;
    if (y < args.sums.height) *(Words4*)args.sums.at(block_z(), block_x() * tile_width + left, y) = sums[j];
  }
}
