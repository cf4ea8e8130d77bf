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
	i32 *first;
	long samples, reach, step;
	// No vector's first sums lie outside so many vectors from step − 1 before those of its lane 0.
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

INLINE void across(f32v means[4], const struct AcrossArgs *c, long x, long window, bool floats) {
	long at = c->first[x] - (c->step - 1), n = c->reach;
	i32v places = load(i32v, c->first + x) - (i32)at;
	const f32 *weights = c->weights + x;
	f32v sums[4] = {};
	_Pragma("nounroll") do {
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

#define ACROSS_IN(T, most)                                                             \
	if (most > 4 || c.window <= most) {                                                \
		EACH_STEP(x, c.samples, LANES(f32)) {                                          \
			f32v means[4];                                                             \
			across(means, &c, x, most, sizeof(T) == 4);                                \
			UNROLL for (int y = 0; y < 4; y++) store_samples((T *)c.dst[y] + x, means[y]); \
		}                                                                              \
		return;                                                                        \
	}
#define ACROSS(T)                                                       \
	KERNEL(sum_across_##T, AcrossArgs) {                                \
		const struct AcrossArgs c = *a;                                 \
		ACROSS_IN(T, 1) ACROSS_IN(T, 2) ACROSS_IN(T, 4) ACROSS_IN(T, 5) \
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
