// Filling strips, and the sums along them.
#include "pixels.h"
#include "strips.h"

struct LoadArgs {
	f64 *dst;
	struct Rows src;
	long cells;
	const void *pick;
};

INLINE void load_strip(const struct LoadArgs c, int samples, int size) {
	typedef VECTOR(i32, PART) Integers;
	typedef VECTOR(f32, PART) Floats;
	const struct Pick tables = *(const struct Pick *)c.pick;
	for (long y = 0; y < c.cells; y++) {
		const u8 *src = row(c.src, y);
		__builtin_prefetch(src + 128, 0, 2);  // for the strips to the right
		Integers v;
		if (samples == 1) {
			v = load_samples(Integers, src, size);
		} else {
			Block halves[2] = {};
			UNROLL for (int i = 0; i < 2 * size; i++) {
				halves[i / size] |= pick_in_block(load(Block, src + 4 * samples * i), load(Block, tables.groups[i % size]));
			}
			v.lo = (VECTOR(i32, 4))halves[0], v.hi = (VECTOR(i32, 4))halves[1];
		}
		store(c.dst + y * CELL, size == 4 ? convert(Part, (Floats)v) : convert(Part, v));
	}
}

#define LOAD(samples, T) \
	KERNEL(load##samples##_##T, LoadArgs) { load_strip(*a, samples, sizeof(T)); }
EACH_FORMAT(LOAD)

struct StripArgs {
	f64 *dst, *src;
	long cells;
	long lead;  // of a window, the cells but one
	f64 unit;
};

KERNEL(square, StripArgs) {
	const struct StripArgs c = *a;
	EACH_VECTOR(i, c.cells, CELL) store(c.dst + i, load(f64v, c.src + i) * load(f64v, c.src + i));
}

KERNEL(add_square, StripArgs) {
	const struct StripArgs c = *a;
	EACH_VECTOR(i, c.cells, CELL) store(c.dst + i, fma(load(f64v, c.src + i), load(f64v, c.src + i), load(f64v, c.dst + i)));
}

// split moves the nearest multiple of the unit from src to dst.
KERNEL(split, StripArgs) {
	const struct StripArgs c = *a;
	const f64 rounder = ROUNDER * c.unit;
	EACH_VECTOR(i, c.cells, CELL) {
		f64v v = load(f64v, c.src + i), rounded = v + rounder - rounder;
		store(c.dst + i, rounded);
		store(c.src + i, v - rounded);
	}
}

typedef VECTOR(f64, CELL) Cell;

// energy stores one cell, with the sums of the squares.
KERNEL(energy, StripArgs) {
	Cell sums = 0;
	for (long y = 0; y < a->cells; y++) sums = fma(load(Cell, a->src + y * CELL), load(Cell, a->src + y * CELL), sums);
	store(a->dst, sums);
}

KERNEL(slide, StripArgs) {
	const struct StripArgs c = *a;
	Cell sums = 0;
	for (long y = 0; y < c.lead; y++) sums += load(Cell, c.dst + y * CELL);
	for (long y = 0; y < c.cells; y++) {
		Cell entering = load(Cell, c.dst + (y + c.lead) * CELL), change = entering - load(Cell, c.dst + y * CELL);
		store(c.dst + y * CELL, sums + entering);
		sums += change;
	}
}

struct TransposeCellsArgs {
	f64 *dst, *src;
	long squares, dst_step, src_step;  // the steps count cells
};

// transpose_cells takes pairs of lanes from the even cells and from the odd ones, and interleaves them.
KERNEL(transpose_cells, TransposeCellsArgs) {
	const struct TransposeCellsArgs c = *a;
	for (long n = 0; n < c.squares; n++) {
		f64 *dst = c.dst + n * c.dst_step * CELL, *src = c.src + n * c.src_step * CELL;
		UNROLL for (int lane = 0; lane < PART; lane += 2) {
			UNROLL for (int i = 0; i < CELL; i += LANES(f64)) {
				const f64 *from = src + i % PART * CELL + i / PART * PART + lane;
				const long apart = 2 * CELL * sizeof(f64);
				u8v even = load_blocks((const u8 *)from, apart), odd = load_blocks((const u8 *)(from + CELL), apart);
				store(dst + lane * CELL + i, zip(even, odd, 8, false));
				store(dst + (lane + 1) * CELL + i, zip(even, odd, 8, true));
			}
		}
	}
}
