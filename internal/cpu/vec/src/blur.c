// The passes of backend.Blur over one row, whose length is a multiple of two vectors of bytes.
#include "vec.h"

struct BlurArgs {
	void *dst;
	const void *src;
	long count;        // samples
	const long *taps;  // where in src each of the 2 × radius + 1 inputs starts, in bytes
	const f32 *weights;
	const u16 *fixed_weights;  // in units of 2^−16
	long radius;
	i16 bias;
	const u8 *soon;  // count samples of the picture that are needed a few rows later
	long sample_size;
};

enum { FIXED_BITS = 6, BLOCK = 4 };

#define WIDEN(name, T, W, unit)                                    \
	KERNEL(name, BlurArgs) {                                       \
		const T *src = a->src;                                     \
		W *dst = a->dst;                                           \
		for (long x = 0, n = a->count; x < n; x += LANES(W)) {     \
			store(dst + x, load_as(W##v, src + x) * (W)(unit));    \
		}                                                          \
	}

WIDEN(blur_widen_fixed, u8, u16, 1 << FIXED_BITS)
WIDEN(blur_widen8, u8, f32, 1)
WIDEN(blur_widen16, u16, f32, 1)

INLINE u16v fixed_product(u16v samples, u16 weight) {
#ifdef X86
	return high_product(samples, weight);
#else
	return (u16v)vqdmulhq_n_s16((i16v)samples, weight / 2);
#endif
}

INLINE f32v float_product(f32v samples, f32 weight) { return samples * weight; }

// PASS defines a kernel that filters samples of type W, and gives each block of sums to finish.
#define PASS(name, T, W, weights, product, finish)                              \
	KERNEL(name, BlurArgs) {                                                           \
		const struct BlurArgs b = *a;                                                  \
		const long *taps = b.taps + b.radius;                                          \
		for (long x = 0; x < b.count; x += BLOCK * LANES(W)) {                         \
			const u8 *src = (const u8 *)b.src + x * sizeof(W);                         \
			W##v sums[BLOCK];                                                          \
			UNROLL for (int i = 0; i < BLOCK; i++) sums[i] = b.bias;                   \
			_Pragma("nounroll") for (long k = b.radius; k > 0; k--) {                  \
				const u8 *before = src + taps[-k], *after = src + taps[k];             \
				UNROLL for (int i = 0; i < BLOCK; i++) {                               \
					sums[i] += product(load(W##v, before + i * WIDTH) + load(W##v, after + i * WIDTH), b.weights[k]); \
				}                                                                      \
			}                                                                          \
			UNROLL for (int i = 0; i < BLOCK; i++) {                                   \
				W##v centre = load(W##v, src + taps[0] + i * WIDTH);                   \
				sums[i] += product(centre + centre, b.weights[0]);                     \
			}                                                                          \
			for (long i = 0; i < BLOCK * LANES(W) * b.sample_size; i += 64) __builtin_prefetch(b.soon + x * b.sample_size + i, 0, 2); \
			finish((T *)b.dst + x, sums);                                              \
		}                                                                              \
	}

INLINE void keep(void *dst, const void *sums) { __builtin_memcpy_inline(dst, sums, BLOCK * WIDTH); }

INLINE void narrow_fixed(u8 *dst, const u16v sums[BLOCK]) {
	i16v levels[BLOCK];
	UNROLL for (int i = 0; i < BLOCK; i++) levels[i] = (i16v)((sums[i] + (1 << FIXED_BITS >> 1)) >> FIXED_BITS);
	UNROLL for (int i = 0; i < 2; i++) store(dst + i * WIDTH, pack8(levels[2 * i], levels[2 * i + 1]));
}

INLINE u16v rounded(const f32v sums[2]) { return pack16(nearest(sums[0]), nearest(sums[1])); }

INLINE void narrow8(u8 *dst, const f32v sums[BLOCK]) { store(dst, pack8((i16v)rounded(sums), (i16v)rounded(sums + 2))); }

INLINE void narrow16(u16 *dst, const f32v sums[BLOCK]) {
	UNROLL for (int i = 0; i < 2; i++) store(dst + i * LANES(u16), rounded(sums + 2 * i));
}

INLINE void canonical(f32 *dst, const f32v sums[BLOCK]) {
	UNROLL for (int i = 0; i < BLOCK; i++) store(dst + i * LANES(f32), sums[i] == sums[i] ? sums[i] : __builtin_nanf(""));
}

PASS(blur_across_fixed, u16, u16, fixed_weights, fixed_product, keep)
PASS(blur_across, f32, f32, weights, float_product, keep)
PASS(blur_down_fixed, u8, u16, fixed_weights, fixed_product, narrow_fixed)
PASS(blur_down8, u8, f32, weights, float_product, narrow8)
PASS(blur_down16, u16, f32, weights, float_product, narrow16)
PASS(blur_down32f, f32, f32, weights, float_product, canonical)
