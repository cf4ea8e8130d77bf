#include "bytes.h"

struct RegroupArgs {
	u8 *dst, *src;
	long steps, dst_step, src_step;
	// The source is fetched so many bytes ahead, since a processor is slow to foresee a row that is read backwards.
	long ahead;
	u8 table[16], fill[16];
};

// regroup takes a block at each step, puts its bytes in another order, and sets the bits of fill.
KERNEL(regroup, RegroupArgs) {
	struct RegroupArgs c = *a;
	Block table = load(Block, c.table), fill = load(Block, c.fill);
	if (c.dst_step == 16 && c.steps >= BLOCKS) {
		u8v tables = load_blocks(c.table, 0), fills = load_blocks(c.fill, 0);
		EACH_STEP(i, c.steps, BLOCKS) {
			__builtin_prefetch(c.src + i * c.src_step + c.ahead);
			store(c.dst + i * 16, pick_bytes(load_blocks(c.src + i * c.src_step, c.src_step), tables) | fills);
		}
		return;
	}
	_Pragma("unroll 4") for (long i = 0; i < c.steps; i++) {
		__builtin_prefetch(c.src + i * c.src_step + c.ahead);
		store(c.dst + i * c.dst_step, pick_in_block(load(Block, c.src + i * c.src_step), table) | fill);
	}
}
