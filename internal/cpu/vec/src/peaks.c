#include "vec.h"

struct PeaksArgs {
	const f32 *above, *row, *below;
	i32 *found;
	long *count;
	long width;  // from the second column on
	f32 sign, floor;
};

// peaks lists each x where sign × row[x] is at least the floor, and at least sign × each of its neighbours.
KERNEL(peaks, PeaksArgs) {
	const struct PeaksArgs c = *a;
	const f32 *rows[3] = {c.above, c.row, c.below};
	const u32 flip = c.sign < 0 ? 1u << 31 : 0;
	long count = 0;
	for (long x = 1; x <= c.width; x += LANES(f32)) {
		f32v v = (f32v)(load(u32v, c.row + x) ^ flip);
		i32v peak = v >= c.floor;
		if (!lane_bits(peak)) continue;
		UNROLL for (int i = 0; i < 9; i++) if (i != 4) peak &= v >= (f32v)(load(u32v, rows[i / 3] + x + i % 3 - 1) ^ flip);
		_Pragma("clang loop unroll(disable) vectorize(disable)")
		for (u32 bits = lane_bits(peak); bits; bits &= bits - 1) c.found[count++] = x + __builtin_ctz(bits);
	}
	*c.count = count;
}
