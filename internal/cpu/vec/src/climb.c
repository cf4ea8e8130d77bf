// The sums that make a backend.Reading.
#include "vec.h"

enum { CLUSTER = 32 };

// The twin of backend.Cluster.
struct Cluster {
	f32 x[CLUSTER], y[CLUSTER], weights[CLUSTER], values[CLUSTER], terms[4][CLUSTER];
};

// A Window is one colour of a level of at least 2×2 pixels, as a pattern at some pose sees it.
struct Window {
	const u8 *pix;
	i32 origin, step, stride;  // in bytes
	i32 last;                  // where the last whole word in pix starts
	i32 size;                  // of a sample
	f32 x, y, cos, sin;
	f32 left, top, right, bottom;
	bool clear;  // all samples are a few pixels from the edge
};

struct ReadArgs {
	struct Window window;
	const void *clusters;
	long count;
	// A sample counts as (sample − level) × gain.
	f32 level, gain;
	f32 stray, faint;
	f64 *sums;
};

// The forms of a window. The first two are clear, and one load gives a sample and its right neighbour.
enum { CLEAR_INTEGERS, CLEAR_FLOATS, INTEGERS, FLOATS };

#define BY_FORM(w, call)                                                               \
	((w).size == 4 ? (w).clear && (w).step == 4 ? call(CLEAR_FLOATS) : call(FLOATS) \
	               : (w).clear && (w).step + (w).size <= 4 ? call(CLEAR_INTEGERS) : call(INTEGERS))

// Offsets are those of a vector of samples. Loading each by itself is faster than AVX2's gather on AMD's processors,
// and on Intel's that have been patched.
typedef struct {
	i32 each[LANES(i32)];
} Offsets;

INLINE Offsets offsets_of(i32v v) {
	Offsets offsets;
	store(offsets.each, v);
	__asm__("" : "+m"(offsets));
	return offsets;
}

#define gather(T, base, offsets)                                                            \
	({                                                                                      \
		VECTOR(T, LANES(i32)) v_;                                                           \
		UNROLL for (int i = 0; i < LANES(i32); i++) v_[i] = load(T, (base) + (offsets).each[i]); \
		v_;                                                                                 \
	})

// integers reads no further than the last word.
INLINE u32v integers(const struct Window *w, i32v at) {
	i32v start = min(at, (i32v)w->last);
	Offsets offsets = offsets_of(start);
	return gather(u32, w->pix, offsets) >> (u32v)(8 * (at - start));
}

// between_pair interpolates along the row that lies so many bytes after at.
INLINE f32v between_pair(const struct Window *w, i32v at, const Offsets *offsets, long after, f32v across, int form) {
	f32v left, right;
	if (form == CLEAR_FLOATS) {
		VECTOR(f32, 2 * LANES(f32)) pairs = (typeof(pairs))gather(f64, w->pix + after, *offsets);
		left = pairs.even, right = pairs.odd;
	} else if (form == FLOATS) {
		left = gather(f32, w->pix + after, *offsets), right = gather(f32, w->pix + after + w->step, *offsets);
	} else {
		u32 mask = (1 << 8 * w->size) - 1;
		u32v first = form == INTEGERS ? integers(w, at + (i32)after) : gather(u32, w->pix + after, *offsets);
		u32v second = form == INTEGERS ? integers(w, at + (i32)after + w->step) : first >> 8 * w->step;
		left = convert(f32v, (i32v)(first & mask)), right = convert(f32v, (i32v)(second & mask));
	}
	return fma(across, right - left, left);
}

INLINE f32v sample(const struct Window *w, f32v x, f32v y, int form) {
	if (form >= INTEGERS) x = smaller(larger(x, w->left), w->right), y = smaller(larger(y, w->top), w->bottom);
	f32v column = __builtin_elementwise_floor(x), row = __builtin_elementwise_floor(y);
	if (form >= INTEGERS) column = smaller(column, w->right - 1), row = smaller(row, w->bottom - 1);
	i32v at = w->origin + convert(i32v, row) * w->stride + convert(i32v, column) * w->step;
	Offsets offsets = offsets_of(at);
	f32v upper = between_pair(w, at, &offsets, 0, x - column, form);
	return fma(y - row, between_pair(w, at, &offsets, w->stride, x - column, form) - upper, upper);
}

INLINE f32v turned_x(const struct Window *w, f32v u, f32v v) { return fma((f32v)w->sin, v, w->cos * u); }
INLINE f32v turned_y(const struct Window *w, f32v u, f32v v) { return fma((f32v)w->cos, v, -w->sin * u); }

INLINE i32v counts(const struct Window *w, f32v x, f32v y, int form) {
	return form < INTEGERS ? -1 : (x >= w->left - 0.5f) & (x <= w->right + 0.5f) & (y >= w->top - 0.5f) & (y <= w->bottom + 0.5f);
}

INLINE f32 total(f32v v) {
	_Pragma("clang fp reassociate(on)") f32 sum = 0;
	UNROLL for (int i = 0; i < LANES(f32); i++) sum += v[i];
	return sum;
}

// OVER_POINTS adds to the n sums what its body does to the vectors of that name. It sees the points as field(name).
// A lane adds up few enough of them for float32.
#define field(name) load(f32v, c->name + lane)
#define OVER_POINTS(n, ...)                                                     \
	const struct ReadArgs b = *a;                                               \
	const struct Window *w = &b.window;                                         \
	for (long first = 0; first < b.count; first += 32) {                        \
		f32v sums[n] = {};                                                      \
		_Pragma("nounroll") for (long i = first * CLUSTER; i < min(first + 32, b.count) * CLUSTER; i += LANES(f32)) { \
			const struct Cluster *c = (const struct Cluster *)b.clusters + (unsigned long)i / CLUSTER; \
			long lane = (unsigned long)i % CLUSTER;                             \
			f32v x = w->x + turned_x(w, field(x), field(y)), y = w->y + turned_y(w, field(x), field(y)); \
			__VA_ARGS__                                                         \
		}                                                                       \
		UNROLL for (int i = 0; i < n; i++) b.sums[i] += total(sums[i]);         \
	}

// TALLY adds up a backend.Tally.
#define TALLY(value)                                                                       \
	OVER_POINTS(7, {                                                                       \
		f32v v = (value), weighed = v * field(weights);                                    \
		sums[0] += weighed, sums[1] = fma(weighed, v, sums[1]), sums[2] = fma(weighed, field(values), sums[2]); \
		UNROLL for (int k = 0; k < 4; k++) sums[3 + k] = fma(weighed, field(terms[k]), sums[3 + k]); \
	})

INLINE void seen(const struct ReadArgs *a, int form) { TALLY(counts(w, x, y, form) ? (sample(w, x, y, form) - b.level) * b.gain : 0) }

KERNEL(tally_seen, ReadArgs) {
#define SEEN(form) seen(a, form)
	BY_FORM(a->window, SEEN);
}

KERNEL(tally_hidden, ReadArgs) { TALLY(counts(w, x, y, FLOATS) ? 0 : (f32v)1) }
KERNEL(tally_hidden_values, ReadArgs) { TALLY(counts(w, x, y, FLOATS) ? 0 : field(values)) }

// sight is the twin of backend.Sighting.Add.
INLINE void sight(const struct ReadArgs *a, int form) {
	OVER_POINTS(9, {
		f32v step_x = turned_x(w, field(terms[0]), field(terms[1])), step_y = turned_y(w, field(terms[0]), field(terms[1]));
		f32v means[7], sides[7], rises[5], sideways[3], faint = b.faint * field(values);
		_Pragma("nounroll") for (int k = 0; k < 7; k++) {
			f32v on_x = fma((f32v)(f32)(k - 3), step_x, x), on_y = fma((f32v)(f32)(k - 3), step_y, y);
			f32v one = sample(w, on_x + step_y, on_y - step_x, form), other = sample(w, on_x - step_y, on_y + step_x, form);
			means[k] = ((one - b.level) + (other - b.level)) * (b.gain / 2), sides[k] = (other - one) * (b.gain / 4);
		}
		UNROLL for (int k = 0; k < 5; k++) rises[k] = means[k + 2] - means[k];
		UNROLL for (int k = 0; k < 3; k++) sideways[k] = sides[k + 1] + sides[k + 3] + 2 * sides[k + 2];
		i32v late = rises[3] > larger(rises[1], rises[2]), early = rises[1] > rises[2];
#define AT_PEAK(v, i) (late ? v[i + 1] : early ? v[i - 1] : v[i])
		f32v rise = AT_PEAK(rises, 2), side = AT_PEAK(sideways, 1), before = rise - AT_PEAK(rises, 1), after = rise - AT_PEAK(rises, 3);
		f32v offset = (late ? 1 : early ? -1 : (f32v)0) + (before - after) / (2 * (before + after));
		f32v likeness = 4 * rise * rise / larger(rise * rise + side * side, 9 * faint * faint) - 3;

		i32v visible = counts(w, x, y, form);
		f32v across = rises[2], length = __builtin_elementwise_sqrt(across * across + sideways[1] * sideways[1]);
		sums[0] += visible ? 0 : field(weights);
		sums[1] += (visible & (length <= __FLT_MAX__)) ? field(weights) * across / larger(length, faint) : 0;

		f32v weight = field(terms[2]) * likeness / (1 + offset * offset / (b.stray * b.stray));
		i32v pulls = visible & (rise > 0) & (before >= 0) & (after >= 0) & (weight > 0) & (length <= __FLT_MAX__);
		f32v pull = pulls ? weight * offset : 0, pull_x = pull * field(terms[0]), pull_y = pull * field(terms[1]);
		weight = pulls ? weight : 0;
		sums[2] += weight, sums[3] += pulls ? weight * across : 0, sums[4] += weight * field(values);
		sums[5] += pull_x, sums[6] += pull_y;
		sums[7] += field(y) * pull_x - field(x) * pull_y, sums[8] += field(x) * pull_x + field(y) * pull_y;
	})
}

KERNEL(sight_edges, ReadArgs) {
#define SIGHT(form) sight(a, form)
	BY_FORM(a->window, SIGHT);
}
