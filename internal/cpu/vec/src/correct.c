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

// take_minus_log is the twin of backend.MinusLog, in place.
INLINE void take_minus_log(f32 *p, i32v kept) {
	f32v v = load(f32v, p);
	i32v bits = (i32v)larger(v, 1e-6f), e = (bits - 0x3F3504F3) >> 23;
	f32v m = (f32v)(bits - e * (1 << 23)), s = (1.0f - m) / (1.0f + m), z = s * s;
	f32v series = (((2.0f / 9 * z + 2.0f / 7) * z + 2.0f / 5) * z + 2.0f / 3) * z + 2.0f;
	f32v result = v <= __FLT_MAX__ ? series * s - convert(f32v, e) * 0.693147180559945f : canonical(-v);
	store(p, kept ? v : result);
}

struct CorrectArgs {
	// current and drift have no top unless the dark and the gain vary, as in backend.Variation.
	struct Rows dst, src, dark, gain, current, drift;
	// Each is a vector's floats, or 0 where one vector stands for a dark or a gain that is missing.
	long dark_step, gain_step;
	long height, samples;
	f64 scale;
	f32 along, white, offset;
	// With alpha, every fourth sample is kept.
	bool has_alpha, minus_log;
};

// correct does all in one pass, so that the arithmetic of a varied correction hides behind the wait for its tables.
INLINE void correct(const struct CorrectArgs c, int dst_size, int size, bool varied) {
	i32v alpha;
	UNROLL for (int i = 0; i < LANES(i32); i++) alpha[i] = -(c.has_alpha && i % 4 == 3);
	const bool takes_log = varied && dst_size == 4 && c.minus_log;
	// The logarithm trails behind, so that its chain of steps does not wait for the correction's.
	const long lag = 8 * LANES(f32);
	for (long y = 0; y < c.height; y++) {
		u8 *dst = row(c.dst, y), *src = row(c.src, y);
		const f32 *darks = row(c.dark, y), *gains = row(c.gain, y), *current = row(c.current, y), *drift = row(c.drift, y);
		for (long x = 0; x < c.samples; x += LANES(f32), darks += c.dark_step, gains += c.gain_step) {
			f32v raw = load_floats(src + x * size, size), dark = load(f32v, darks), gain = load(f32v, gains);
			if (varied && c.current.top) dark = convert(f32v, convert(f64w, dark) + load_as(f64w, current + x) * c.scale);
			if (varied && c.drift.top) gain /= 1.0f + load(f32v, drift + x) * c.along;
			// With more arithmetic between them, loads no longer run ahead by themselves. A plain correction is faster without this.
			if (varied) {
				__builtin_prefetch(src + x * size + 2048), __builtin_prefetch(dst + x * dst_size + 2048);
				__builtin_prefetch(darks + 256), __builtin_prefetch(gains + 256), __builtin_prefetch(drift + x + 256);
			}
			f32v v = (raw - dark) * gain + c.offset;
			v = finished(v, c.white, dst_size);
			if (dst_size < 4) v = raw >= c.white ? c.white : v;
			store_floats(dst + x * dst_size, alpha ? raw : v, dst_size);
			if (takes_log && x >= lag) take_minus_log((f32 *)dst + x - lag, alpha);
		}
		for (long x = max(c.samples - lag, 0L); takes_log && x < c.samples; x += LANES(f32)) take_minus_log((f32 *)dst + x, alpha);
	}
}

INLINE bool is_varied(const struct CorrectArgs *a) { return a->current.top || a->drift.top || a->minus_log; }

#define CORRECT(D, T) \
	KERNEL(correct_##D##_##T, CorrectArgs) { is_varied(a) ? correct(*a, sizeof(D), sizeof(T), true) : correct(*a, sizeof(D), sizeof(T), false); }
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
