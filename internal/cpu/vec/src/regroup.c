#include "bytes.h"

struct RegroupArgs {
	u8 *dst, *src;
	long steps, dst_step, src_step;
	u8 table[16], fill[16];
};

// regroup takes a block at each step, puts its bytes in another order, and sets the bits of fill.
KERNEL(regroup, RegroupArgs) {
	struct RegroupArgs c = *a;
	Block table = load(Block, c.table), fill = load(Block, c.fill);
	_Pragma("unroll 4") for (long i = 0; i < c.steps; i++) {
		store(c.dst + i * c.dst_step, pick_in_block(load(Block, c.src + i * c.src_step), table) | fill);
	}
}
