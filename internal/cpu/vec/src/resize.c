// The two passes of backend.Resize, and its commonest case.
#include "bytes.h"
#include "samples.h"

struct ColumnArgs {
	void *sums;
	struct Rows src;
	long samples, rows;
	f32 weights[17];
};

// COLUMNS sums the columns of a few rows of T, each row times its weight, as A.
#define COLUMNS(name, T, A, start, EACH)                                                            \
	KERNEL(name, ColumnArgs) {                                                                      \
		const struct Rows src = a->src;                                                             \
		const long samples = a->samples, rows = a->rows, n = LANES(A);                              \
		A *to = a->sums;                                                                            \
		EACH(x, samples, 4 * n) {                                                                   \
			A##v sums[4];                                                                           \
			UNROLL for (int i = 0; i < 4; i++) sums[i] = start;                                     \
			_Pragma("nounroll") for (long y = 0; y < rows; y++) {                                   \
				const T *from = (const T *)row(src, y) + x;                                         \
				UNROLL for (long i = 0; i < 4 * n; i += 64 / sizeof(T)) __builtin_prefetch(from + i + 1024 / sizeof(T)); \
				const A##v weight = a->weights[y];                                                  \
				UNROLL for (int i = 0; i < 4; i++) {                                                \
					A##v v = load_as(A##v, from + i * n);                                           \
					sums[i] = sizeof(T) < 4 ? fma(v, weight, sums[i]) : sums[i] + v * weight;       \
				}                                                                                   \
			}                                                                                       \
			UNROLL for (int i = 0; i < 4; i++) store(to + x + i * n, sums[i]);                      \
		}                                                                                           \
	}
#define EACH_WHOLE_STEP(i, n, step) for (long i = 0; i < (n); i += (step))

// sum_columns replaces the sums, and add_columns adds to them.
#define COLUMNS_OF(T)                              \
	COLUMNS(sum_columns_##T, T, f32, 0, EACH_STEP) \
	COLUMNS(add_columns_##T, T, f64, load(f64v, to + x + i * n), EACH_WHOLE_STEP)
COLUMNS_OF(u8)
COLUMNS_OF(u16)
COLUMNS_OF(f32)

// Sample x of each of four rows is the sum over n of sums[first[x] + n × step] × weights[n × samples + x], divided.
// The rows share the loads of both tables.
struct AcrossArgs {
	u8 *dst[4];
	f32 *sums[4];
	f32 *weights;
	i32 *first, *starts;  // the second is where the old pixel of the first starts
	long samples, reach, step;
	// No vector's first sums lie outside so many vectors from the start of its lane 0.
	long window;
	f32 divisor;
};

// fetch returns p[i] for each i, all of which lie in the window.
INLINE f32v fetch(const f32 *p, i32v i, long window) {
#if WIDTH == 64
#define PAIR(p) _mm512_permutex2var_ps(load(f32v, p), i, load(f32v, p + 16))
	if (window == 1) return _mm512_permutexvar_ps(i, load(f32v, p));
	if (window > 4) return _mm512_i32gather_ps(i, p, 4);
#elif WIDTH == 32
#define PAIR(p) _mm256_blendv_ps(_mm256_permutevar8x32_ps(load(f32v, p), i), _mm256_permutevar8x32_ps(load(f32v, p + 8), i), (f32v)(i << 28))
	if (window == 1) return _mm256_permutevar8x32_ps(load(f32v, p), i);
	if (window > 4) return _mm256_i32gather_ps(p, i, 4);
#else
#define PAIR(p) (f32v) vqtbl2q_u8(vld1q_u8_x2((const u8 *)(p)), (u8v)((i & 7) * 0x04040404 + 0x03020100))
	if (window > 2) return (f32v){p[i[0]], p[i[1]], p[i[2]], p[i[3]]};
#endif
	f32v low = PAIR(p);
	return window <= 2 ? low : i < (i32)(2 * LANES(f32)) ? low : (f32v)PAIR(p + 2 * LANES(f32));
}

INLINE void across(f32v means[4], const struct AcrossArgs *c, long x, long window, long n, bool floats) {
	long at = c->starts[x];
	i32v places = load(i32v, c->first + x) - (i32)at;
	const f32 *weights = c->weights + x;
	// Adding to −0 changes nothing, so the compiler leaves it out.
	f32v sums[4] = {floats ? 0 : -0.0f, floats ? 0 : -0.0f, floats ? 0 : -0.0f, floats ? 0 : -0.0f};
	do {
		f32v weight = load(f32v, weights);
		UNROLL for (int y = 0; y < 4; y++) {
			f32v v = fetch(c->sums[y] + at, places, window);
			sums[y] += (floats ? weight > 0 ? v : 0 : v) * weight;
		}
	} while (at += c->step, weights += c->samples, --n > 0);
	UNROLL for (int y = 0; y < 4; y++) {
		// One step of Newton's method gives the rounded quotient of integers too, and sooner.
		f32v inverse = 1 / c->divisor, guess = sums[y] * inverse;
		means[y] = floats ? sums[y] / c->divisor : fma(fma(-guess, (f32v)c->divisor, sums[y]), inverse, guess);
	}
}

// store_bytes narrows the four rows together. Their means are in range already.
INLINE void store_bytes(u8 *const dst[4], long x, const f32v means[4]) {
	i32v a = nearest(means[0]), b = nearest(means[1]), c = nearest(means[2]), d = nearest(means[3]);
#if WIDTH == 32
	// One shuffle puts in order what three packs have mixed.
	i32v mixed = (i32v)_mm256_packus_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d)), all = shuffle(mixed, mixed, 0, 4, 1, 5, 2, 6, 3, 7);
#else
	u8v all = pack8((i16v)pack16(a, b), (i16v)pack16(c, d));
#endif
	UNROLL for (int y = 0; y < 4; y++) __builtin_memcpy_inline(dst[y] + x, (const u8 *)&all + y * LANES(f32), LANES(f32));
}

#define ACROSS_IN(T, most, terms)                                                      \
	if ((most > 4 || c.window <= most) && c.reach == terms) {                          \
		EACH_STEP(x, c.samples, LANES(f32)) {                                          \
			f32v means[4];                                                             \
			across(means, &c, x, most, terms, sizeof(T) == 4);                         \
			if (sizeof(T) == 1) store_bytes(c.dst, x, means);                          \
			else UNROLL for (int y = 0; y < 4; y++) store_samples((T *)c.dst[y] + x, means[y]); \
		}                                                                              \
		return;                                                                        \
	}
// Enlarging has two terms, and is bound by the few instructions that they take.
#define ACROSS(T)                                                                                                     \
	KERNEL(sum_across_##T, AcrossArgs) {                                                                              \
		const struct AcrossArgs c = *a;                                                                               \
		ACROSS_IN(T, 1, 2) ACROSS_IN(T, 1, c.reach) ACROSS_IN(T, 2, c.reach) ACROSS_IN(T, 4, c.reach) ACROSS_IN(T, 5, c.reach) \
	}
ACROSS(u8)
ACROSS(u16)
ACROSS(f32)

// Each block of two rows holds some pairs of pixels. The tables pick the left and the right of each pair, with samples
// twice as wide, and narrow the results again.
struct HalveArgs {
	u8 *dst, *above, *below;
	long steps, dst_step, src_step;
	u8 left[16], right[16], narrow[16];
	u8 mean;
};

#define HALVE(name, V)                                                                                   \
	KERNEL(name, HalveArgs) {                                                                            \
		const struct HalveArgs c = *a;                                                                   \
		u8v left = load_blocks(c.left, 0), right = load_blocks(c.right, 0), narrow = load_blocks(c.narrow, 0); \
		EACH_STEP(i, c.steps, BLOCKS) {                                                                  \
			__builtin_prefetch(c.above + i * c.src_step + 2 * (c.below - c.above));                      \
			__builtin_prefetch(c.below + i * c.src_step + 2 * (c.below - c.above));                      \
			u8v above = load_blocks(c.above + i * c.src_step, c.src_step), below = load_blocks(c.below + i * c.src_step, c.src_step); \
			V sum = (V)pick_bytes(above, left) + (V)pick_bytes(above, right) + (V)pick_bytes(below, left) + (V)pick_bytes(below, right); \
			if (c.mean) sum = (sum + 1 + (sum >> 2 & 1)) >> 2;                                           \
			store_blocks(c.dst + i * c.dst_step, c.dst_step, pick_bytes((u8v)min(sum, (V)65535), narrow)); \
		}                                                                                                \
	}
HALVE(halve_u8, u16v)
HALVE(halve_u16, u32v)

// halve_gray8 gives the means of a whole row of at least a vector, whose length is steps.
KERNEL(halve_gray8, HalveArgs) {
	const struct HalveArgs c = *a;
	EACH_STEP(x, c.steps, WIDTH) {
		__builtin_prefetch(c.above + 2 * x + 2 * (c.below - c.above));
		__builtin_prefetch(c.below + 2 * x + 2 * (c.below - c.above));
		i16v means[2];
		UNROLL for (int i = 0; i < 2; i++) {
			u16v above = load(u16v, c.above + 2 * x + i * WIDTH), below = load(u16v, c.below + 2 * x + i * WIDTH);
			u16v sum = (above & 255) + (above >> 8) + (below & 255) + (below >> 8);
			means[i] = (i16v)((sum + 1 + (sum >> 2 & 1)) >> 2);
		}
		store(c.dst + x, pack8(means[0], means[1]));
	}
}
