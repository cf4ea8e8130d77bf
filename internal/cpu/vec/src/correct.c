// Flat-field correction and white balance.
#include "pixels.h"
#include "samples.h"

// finished is backend.Canonical for floats, and otherwise backend.Narrow short of its rounding.
INLINE f32v finished(f32v v, f32 white, int size) { return size == 4 ? canonical(v) : clamped(v, white); }

INLINE f32v load_floats(const u8 *p, int size) { return as_floats(load_samples(i32v, p, size), size); }

// store_floats takes values that the samples can hold.
INLINE void store_floats(u8 *p, f32v v, int size) {
	if (size == 4) store(p, v);
	else store_integers(p, nearest(v), size);
}

struct CorrectArgs {
	struct Rows dst, src, dark, gain;
	// Each is a vector's floats, or 0 where one vector stands for a dark or a gain that is missing.
	long dark_step, gain_step;
	long height, samples;
	f32 white, offset;
	// With alpha, every fourth sample is kept.
	bool has_alpha;
};

INLINE void correct(const struct CorrectArgs c, int dst_size, int size) {
	i32v alpha;
	UNROLL for (int i = 0; i < LANES(i32); i++) alpha[i] = -(c.has_alpha && i % 4 == 3);
	for (long y = 0; y < c.height; y++) {
		u8 *dst = row(c.dst, y), *src = row(c.src, y);
		const f32 *dark = row(c.dark, y), *gain = row(c.gain, y);
		for (long x = 0; x < c.samples; x += LANES(f32), dark += c.dark_step, gain += c.gain_step) {
			f32v raw = load_floats(src + x * size, size);
			f32v v = (raw - load(f32v, dark)) * load(f32v, gain) + c.offset;
			v = finished(v, c.white, dst_size);
			if (dst_size < 4) v = raw >= c.white ? c.white : v;
			store_floats(dst + x * dst_size, alpha ? raw : v, dst_size);
		}
	}
}

#define CORRECT(D, T) \
	KERNEL(correct_##D##_##T, CorrectArgs) { correct(*a, sizeof(D), sizeof(T)); }
CORRECT(u8, u8)
CORRECT(u16, u16)
CORRECT(f32, u8)
CORRECT(f32, u16)
CORRECT(f32, f32)

struct BalanceArgs {
	struct Rows dst, src;
	long height, width;
	f32 white;
	// For grey pixels these are those of the Bayer phases.
	f32 gains[4];
};

// balance takes the fewest vectors at a time that hold whole pixels.
INLINE void balance(const struct BalanceArgs *a, int samples, int size) {
	const struct Rows dsts = a->dst, srcs = a->src;
	const long height = a->height, count = a->width * samples;
	const f32 white = a->white;
	f32v limits;
	UNROLL for (int i = 0; i < LANES(f32); i++) limits[i] = samples == 4 && i % 4 == 3 ? -1 : white;
	const int vectors = samples == 3 ? 3 : 1, step = vectors * LANES(f32);
	for (long y = 0; y < height; y++) {
		f32v gains[3];
		UNROLL for (int i = 0; i < step; i++) gains[i / LANES(f32)][i % LANES(f32)] = a->gains[samples == 1 ? y % 2 * 2 + i % 2 : i % samples];
		u8 *dst = row(dsts, y), *src = row(srcs, y);
		for (long x = 0; x < count; x += step) {
			f32v raw[3];
			UNROLL for (int v = 0; v < vectors; v++) raw[v] = load_floats(src + (x + v * LANES(f32)) * size, size);
			UNROLL for (int v = 0; v < vectors; v++) {
				// A pixel is kept if all its colours are saturated. Alpha's limit keeps it always.
				i32v kept = raw[v] >= limits;
				UNROLL for (int turn = 1; turn < min(samples, 3); turn++) {
					f32v other;
					UNROLL for (int i = 0; i < LANES(f32); i++) {
						int at = v * LANES(f32) + i, from = at - at % samples + (at % samples + turn) % 3;
						other[i] = raw[from / LANES(f32)][from % LANES(f32)];
					}
					kept &= other >= limits;
				}
				if (samples == 4 && size == 4) kept |= limits < 0;  // Alpha may be NaN.
				store_floats(dst + (x + v * LANES(f32)) * size, kept ? raw[v] : finished(raw[v] * gains[v], white, size), size);
			}
		}
	}
}

#define BALANCE(samples, T) \
	KERNEL(balance##samples##_##T, BalanceArgs) { balance(a, samples, sizeof(T)); }
EACH_FORMAT(BALANCE)
