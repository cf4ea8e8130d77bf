// Luma, alone and with the chroma of video.
#include "pixels.h"
#include "samples.h"

struct LumaArgs {
	struct Rows dst, src;
	long height, width;
	const void *picks;  // of red, green and blue
};

// luma is backend.IntegerLuma or backend.FloatLuma.
INLINE void luma(const struct LumaArgs c, int samples, int size) {
	const Picker picker = picker_of(c.picks, samples, size);
	for (long y = 0; y < c.height; y++) {
		u8 *dst = row(c.dst, y), *src = row(c.src, y);
		for (long x = 0; x < c.width; x += LANES(f32)) {
			const u8 *pixels = src + x * samples * size;
			i32v r = pick(&picker, pixels, 0), g = pick(&picker, pixels, 1), b = pick(&picker, pixels, 2);
			if (size == 4) {
				f64w v = 0.299 * convert(f64w, (f32v)r) + 0.587 * convert(f64w, (f32v)g) + 0.114 * convert(f64w, (f32v)b);
				store(dst + x * size, canonical(convert(f32v, v)));
				continue;
			}
			i32v sum = size == 1 ? dot_pairs((i16v)(r | b << 16), (i16v)(i32v)(299 | 114 << 16)) + dot_pairs((i16v)g, (i16v)(i32v)587)
								 : 299 * r + 587 * g + 114 * b;
			// An eighth of the sum is exact as a float, and its quotient never rounds up to a whole number.
			store_integers(dst + x * size, convert(i32v, convert(f32v, (sum + 500) >> 3) / 125), size);
		}
	}
}

#define LUMA(samples, T) \
	KERNEL(luma##samples##_##T, LumaArgs) { luma(*a, samples, sizeof(T)); }
EACH_COLOR_FORMAT(LUMA)

// The fixed point of backend.NV12.
enum { LUMA_SHIFT = 15, CHROMA_SHIFT = 17 };

struct VideoArgs {
	struct Rows luma, chroma, src;
	long height, width;
	const void *picks;  // in the order of the samples
	i32 y[3], cb[3], cr[3], luma_bias, chroma_bias;
	f32 scale;
};

// Levels has a pixel in each 32 bits. Its first and third samples are the halves of outer, and its second is the low half of middle.
typedef struct {
	i16v outer, middle;
} Levels;

// weights_of alternates between the weights for even pixels and those for odd ones.
INLINE Levels weights_of(const i32 even[3], const i32 odd[3]) {
	Levels w = {};
	UNROLL for (int i = 0; i < LANES(i16); i += 2) {
		const i32 *of = i % 4 ? odd : even;
		w.outer[i] = of[0], w.middle[i] = of[1], w.outer[i + 1] = of[2];
	}
	return w;
}

INLINE i32v level(const Picker *p, const u8 *pixels, int color, f32 scale) {
	i32v v = pick(p, pixels, color);
	return p->size == 1 ? v : narrowed(as_floats(v, p->size) * scale, 255);
}

INLINE Levels levels_of(const Picker *p, const u8 *pixels, f32 scale) {
	if (p->samples == 1) return (Levels){0, (i16v)level(p, pixels, 0, scale)};
	// The fourth sample stays in the high half of middle, where its weight is zero.
	if (p->samples == 4 && p->size == 1) return (Levels){load(i16v, pixels) & 255, (i16v)(load(u16v, pixels) >> 8)};
	return (Levels){(i16v)(level(p, pixels, 0, scale) | level(p, pixels, 2, scale) << 16), (i16v)level(p, pixels, 1, scale)};
}

INLINE i32v weigh(Levels v, Levels weights, int samples) {
	return dot_pairs(v.middle, weights.middle) + (samples > 1 ? dot_pairs(v.outer, weights.outer) : 0);
}

// block_sums gives both pixels of a pair the sum of their block, so that one can become Cb and the other Cr.
INLINE i16v block_sums(i16v above, i16v below) {
	u32v columns = (u32v)(above + below), swapped;
	UNROLL for (int i = 0; i < LANES(u32); i++) swapped[i] = columns[i ^ 1];
	return (i16v)columns + (i16v)swapped;
}

// video takes two rows at a time. Of grey pixels it stores only the luma.
INLINE void video(const struct VideoArgs c, int samples, int size) {
	const Picker picker = picker_of(c.picks, samples, size);
	const Levels to_luma = weights_of(c.y, c.y), to_chroma = weights_of(c.cb, c.cr);
	for (long y = 0; y < c.height; y += 2) {
		u8 *src = row(c.src, y), *luma = row(c.luma, y), *chroma = row(c.chroma, y / 2);
		for (long x = 0; x < c.width; x += LANES(i32)) {
			Levels v[2];
			UNROLL for (int i = 0; i < 2; i++) {
				v[i] = levels_of(&picker, src + i * c.src.stride + x * samples * size, c.scale);
				store_integers(luma + i * c.luma.stride + x, (weigh(v[i], to_luma, samples) + c.luma_bias) >> LUMA_SHIFT, 1);
			}
			if (samples == 1) continue;
			Levels sums = {block_sums(v[0].outer, v[1].outer), block_sums(v[0].middle, v[1].middle)};
			store_integers(chroma + x, (weigh(sums, to_chroma, samples) + c.chroma_bias) >> CHROMA_SHIFT, 1);
		}
	}
}

#define VIDEO(samples, T) \
	KERNEL(video##samples##_##T, VideoArgs) { video(*a, samples, sizeof(T)); }
EACH_FORMAT(VIDEO)
