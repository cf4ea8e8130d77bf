// The steps of package sieve for gray8 frames, and the exact scores of the patches that it lets through.
#include "normalize.h"

struct CellArgs {
	f32 *cells;
	struct Rows frame;  // from the cells' first row
	u16 *columns;       // scratch, with a vector and a cell to spare
	long width, cell;   // in pixels; the width is at least a vector
};

// sieve_cells adds up one row of cells.
KERNEL(sieve_cells, CellArgs) {
	const struct CellArgs b = *a;
	EACH_STEP(x, b.width, LANES(u16)) {
		u16v sum = 0;
		for (long y = 0; y < b.cell; y++) sum += load_as(u16v, (const u8 *)row(b.frame, y) + x);
		store(b.columns + x, sum);
	}
	for (long x = 0; x < b.width; x += LANES(u16)) {
		u16v sum = 0;
		for (long i = 0; i < b.cell; i++) sum += load(u16v, b.columns + x + i);
		store(b.columns + x, sum);
	}
	for (long i = 0, n = b.width / b.cell; i < n; i++) b.cells[i] = b.columns[i * b.cell];
}

enum { TERMS = 4, SUM = TERMS, SQUARES, SUMS, PAIR = 2, PATCH_ROWS = 4 };

struct SiftArgs {
	// passed receives a bit for each row of a cell's phases that has one that passes.
	u32 *passed;
	const f32 *cells;
	long count;         // of the cells; both rows go on to a whole pair of vectors
	const i32 *blocks;  // how far each lies from the cell
	const f32 *weights;
	const void *phases;
	long block_count, cell;
	f32 miss, doubt, mirror;
};

// A Phase is a sieve.Phase.
struct Phase {
	f32 mix[TERMS], rest, shown, unused[2];
};

INLINE u32v passing_rows(const struct SiftArgs *a, const f32v sums[SUMS]) {
	const f32v *weighted = sums, sum = sums[SUM], squares = sums[SQUARES];
	f32v spread = squares - sum * sum / (f32)a->block_count, error = a->doubt * squares, rest = spread + error;
	UNROLL for (int t = 0; t < TERMS; t++) rest -= weighted[t] * weighted[t];
	rest = __builtin_elementwise_sqrt(max(rest, (f32v)0));
	f32v slip = a->doubt * __builtin_elementwise_sqrt(squares), least = spread - error;
	const struct Phase *phase = a->phases;
	u32v rows = 0;
	for (long y = 0; y < a->cell; y++) {
		i32v passes = 0;
		for (long x = 0; x < a->cell; x++, phase++) {
			f32 need = phase->shown - a->miss;
			f32v dot = 0;
			UNROLL for (int t = 0; t < TERMS; t++) dot = fma((f32v)phase->mix[t], weighted[t], dot);
			f32v mirrored = a->mirror * dot, most = (dot > mirrored ? dot : mirrored) + fma((f32v)phase->rest, rest, slip);
			passes |= need <= 0 ? (i32v)-1 : (most > 0) & (most * most >= need * least);
		}
		rows |= (u32v)passes & 1u << y;
	}
	return rows;
}

// sieve_sift tests one row of cells.
KERNEL(sieve_sift, SiftArgs) {
	const struct SiftArgs b = *a;
	for (long x = 0; x < b.count; x += PAIR * LANES(f32)) {
		const f32 *corner = b.cells + x, *first = corner + b.blocks[0];
		f32v sums[PAIR][SUMS] = {};
		_Pragma("nounroll") for (long i = 1; i < b.block_count; i++) {
			f32v d[PAIR];
			UNROLL for (int v = 0; v < PAIR; v++) {
				d[v] = load(f32v, corner + b.blocks[i] + v * LANES(f32)) - load(f32v, first + v * LANES(f32));
				sums[v][SUM] += d[v], sums[v][SQUARES] = fma(d[v], d[v], sums[v][SQUARES]);
			}
			UNROLL for (int k = 0; k < TERMS * PAIR; k++) {
				sums[k % PAIR][k / PAIR] = fma((f32v)b.weights[TERMS * i + k / PAIR], d[k % PAIR], sums[k % PAIR][k / PAIR]);
			}
		}
		// From here the sums go through memory, which leaves the loop above all of AVX2's registers.
		f32v kept[PAIR][SUMS];
		UNROLL for (int k = 0; k < PAIR * SUMS; k++) kept[k / SUMS][k % SUMS] = sums[k / SUMS][k % SUMS];
		_Pragma("nounroll") for (int v = 0; v < PAIR; v++) store(b.passed + x + v * LANES(f32), passing_rows(a, kept[v]));
	}
}

// A patch is as wide as a vector of 16-bit samples.
#define PATCH_COLUMNS LANES(i16)

struct VerifyArgs {
	f32 *scores;        // the patch's, with no gaps
	struct Rows frame;  // from its corner, with room to read one column more than it covers
	long width, height;
	// For each row of pixels under the patch: the first column that counts, and how many pairs of pixels follow.
	const i32 *spans;
	// For each of those pairs, the pattern's two samples for each row of the patch.
	const i32 *samples;
	const u8 *mask;  // its rows are padded with zeros to whole patches
	// Each tap is x and y of a pixel that leaves the mask as it moves a step, and then of one that enters.
	const i32 *right, *down;
	long right_count, down_count;
	f64 count, sum;
	f32 spread;
};

// cross gives the even positions of each row first, and then the odd ones.
INLINE void cross(const struct VerifyArgs *a, i32v products[PATCH_ROWS][2]) {
	const i32 *samples = a->samples;
	for (long y = 0; y < a->height + PATCH_ROWS - 1; y++) {
		const u8 *pixels = (const u8 *)row(a->frame, y) + a->spans[2 * y];
		_Pragma("nounroll") for (long n = a->spans[2 * y + 1]; n > 0; n--, pixels += 2, samples += PATCH_ROWS) {
			i16v even = load_as(i16v, pixels), odd = load_as(i16v, pixels + 1);
			UNROLL for (int r = 0; r < PATCH_ROWS; r++) {
				i16v pair = (i16v)(i32v)samples[r];
				products[r][0] += dot_pairs(even, pair), products[r][1] += dot_pairs(odd, pair);
			}
		}
	}
}

// Masked holds the sums under the mask, and those of the squares, for a row of a patch. They may wrap round on the way.
struct Masked {
	u32 sums[PATCH_COLUMNS], squares[PATCH_COLUMNS];
};

// move adds what the sums gain as the windows of row y move a step.
INLINE void move(struct Masked *m, struct Rows frame, long y, const i32 *taps, long count) {
	u32v sums[2], squares[2];
	UNROLL for (int h = 0; h < 2; h++) sums[h] = load(u32v, m->sums + h * LANES(u32)), squares[h] = load(u32v, m->squares + h * LANES(u32));
	for (; count > 0; count--, taps += 4) {
		const u8 *leaving = (const u8 *)row(frame, y + taps[1]) + taps[0], *entering = (const u8 *)row(frame, y + taps[3]) + taps[2];
		UNROLL for (int h = 0; h < 2; h++) {
			i32v leaves = load_as(i32v, leaving + h * LANES(i32)), enters = load_as(i32v, entering + h * LANES(i32));
			sums[h] += (u32v)(enters - leaves), squares[h] += (u32v)dot_pairs((i16v)(enters - leaves), (i16v)(enters + leaves));
		}
	}
	store(m->sums, sums[0]), store(m->sums + LANES(u32), sums[1]);
	store(m->squares, squares[0]), store(m->squares + LANES(u32), squares[1]);
}

// top_row sums the first window in full, and steps right from there.
INLINE void top_row(const struct VerifyArgs *a, struct Masked *m) {
	u32v sums = 0, squares = 0;
	const u8 *mask = a->mask;
	for (long y = 0; y < a->height; y++) {
		const u8 *pixels = row(a->frame, y);
		for (long x = 0; x < a->width; x += PATCH_COLUMNS, mask += PATCH_COLUMNS) {
			i16v counts = load_as(i16v, mask), v = load_as(i16v, pixels + x) * counts;
			sums += (u32v)dot_pairs(v, counts), squares += (u32v)dot_pairs(v, v);
		}
	}
	struct Masked steps;
	UNROLL for (int h = 0; h < 2; h++) store(steps.sums + h * LANES(u32), (u32v)0), store(steps.squares + h * LANES(u32), (u32v)0);
	move(&steps, a->frame, 0, a->right, a->right_count);
	u32 sum = __builtin_reduce_add(sums), square = __builtin_reduce_add(squares);
	for (int x = 0; x < PATCH_COLUMNS; x++) m->sums[x] = sum, m->squares[x] = square, sum += steps.sums[x], square += steps.squares[x];
}

// score is backend.Pattern.Score. These sums are so small that a float64 holds its terms exactly.
INLINE f32v score(const struct VerifyArgs *a, const u32 *products, const u32 *sums, const u32 *squares) {
	f64w sum = load_as(f64w, sums);
	f32v numerator = convert(f32v, a->count * load_as(f64w, products) - a->sum * sum);
	f32v spread = convert(f32v, a->count * load_as(f64w, squares) - sum * sum);
	return normalized(numerator, spread, a->spread);
}

// sieve_verify scores a patch by ZNCC. The sums of the squares of a window must fit in 32 bits.
KERNEL(sieve_verify, VerifyArgs) {
	i32v products[PATCH_ROWS][2] = {};
	cross(a, products);
	u32 apart[PATCH_ROWS][PATCH_COLUMNS];
	UNROLL for (int i = 0; i < 2 * PATCH_ROWS; i++) store(apart[i / 2] + i % 2 * LANES(u32), products[i / 2][i % 2]);
	struct Masked m;
	top_row(a, &m);
	_Pragma("nounroll") for (long y = 0; y < PATCH_ROWS; y++) {
		if (y > 0) move(&m, a->frame, y - 1, a->down, a->down_count);
		u32 in_order[PATCH_COLUMNS];
		UNROLL for (int x = 0; x < PATCH_COLUMNS; x++) in_order[x] = apart[y][x % 2 * LANES(u32) + x / 2];
		UNROLL for (int x = 0; x < PATCH_COLUMNS; x += LANES(f32)) store(a->scores + y * PATCH_COLUMNS + x, score(a, in_order + x, m.sums + x, m.squares + x));
	}
}
