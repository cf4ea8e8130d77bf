#include "../../src/vec.h"

struct Args {
	u8 small;
	struct Rows dst, src;
	long count;
	f32 factors[2];
};

static const u16 primes[32] = {2, 3, 5, 7, 11, 13, 17, 19};

// scale needs constants, and no stack.
KERNEL(scale, Args) {
	u16 *dst = row(a->dst, 0);
	const u8 *src = row(a->src, 0);
	EACH_STEP(x, a->count, LANES(u16)) {
		i32v halves[2];
		UNROLL for (int i = 0; i < 2; i++) {
			f32v v = load_as(f32v, src + x + i * LANES(f32));
			halves[i] = nearest(fma(v, (f32v)a->factors[0], (f32v)a->factors[1]) * 0.5f);
		}
		store(dst + x, high_product(pack16(halves[0], halves[1]), 40000) + primes[a->small]);
	}
}

// dot takes two vectors from each of two rows.
KERNEL(dot, Args) {
	const i16 *first = row(a->src, 0), *second = row(a->src, 1);
	i16 sums[LANES(i16)];
	for (int i = 0; i < 2; i++) {
		i32v sum = dot_pairs(load(i16v, first + i * LANES(i16)), load(i16v, second + i * LANES(i16)));
		store_as(sums + i * LANES(i32), sum);
	}
	store(a->dst.top, pack8(load(i16v, sums), -load(i16v, sums)));
}

// reverse has a large frame.
KERNEL(reverse, Args) {
	u8v kept[1000];
	const u8 *src = row(a->src, 0);
	for (long i = 0; i < a->count; i++) kept[i] = load(u8v, src + i * WIDTH);
	for (long i = 0; i < a->count; i++) store(a->dst.top + i * WIDTH, kept[a->count - 1 - i]);
}
