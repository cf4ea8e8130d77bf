// Scores from the sums over windows.
#include "normalize.h"
#include "strips.h"

typedef VECTOR(f32, PART) Scores;

// SLICE is a slice of Go. The structs that hold one are twins of their namesakes in package kernel.
#define SLICE(T) struct { const T *at; long count, room; }

struct Term {
	SLICE(f64) strip;
	f64 unit;
};

typedef SLICE(struct Term) Terms;

struct Windows {
	Terms cross, squares, sums;
};

// An Exact sum holds up to 99 bits. high starts at BIAS, which keeps it to multiples of 2⁴⁸, and low gathers what that
// rounds off each product. Both stay exact, so adding them at the end is the only rounding.
typedef struct {
	Part high, low;
} Exact;

#define BIAS (ROUNDER * 0x1p48)

INLINE void accumulate(Exact *s, const Part *a, const Part *b) {
	Part high = fma(*a, *b, s->high);
	s->low += fma(*a, *b, s->high - high), s->high = high;
}

#define rounded(s) convert(Scores, (s).high - BIAS + (s).low)

// exactly reads the exact values of a term.
#define exactly(term, at_) (ROUNDER * (term).unit + load(Part, (term).strip.at + at_) - ROUNDER * (term).unit)

INLINE void weigh(Exact *s, Terms terms, long at, f64 weight) {
	const Part weights = weight;
	_Pragma("nounroll") for (long i = 0; i < terms.count; i++) {
		Part v = exactly(terms.at[i], at);
		accumulate(s, &v, &weights);
	}
}

struct ScoreArgs {
	struct Rows dst;
	const void *windows;
	long cells, part;
	f64 count, sums[3];
	// The sum of the pattern's squares is high + low, and high is a multiple of 2⁴⁸.
	f64 high, low;
	f32 spread;
};

// These are backend.Pattern.Score. For NCC the count is 1, and there are no sums.
KERNEL(score_normalized, ScoreArgs) {
	const struct ScoreArgs c = *a;
	const struct Windows w = *(const struct Windows *)c.windows;
	for (long y = 0, at = c.part * PART; y < c.cells; y++, at += CELL) {
		Exact cross = {BIAS, 0}, spread = cross;
		weigh(&cross, w.cross, at, c.count);
		weigh(&spread, w.squares, at, c.count);
		_Pragma("nounroll") for (long i = 0; i < w.sums.count; i++) {
			Part v = exactly(w.sums.at[i], at), less = -v, sum = a->sums[i];
			accumulate(&cross, &less, &sum);
			accumulate(&spread, &less, &v);
		}
		store(row(c.dst, y), normalized(rounded(cross), rounded(spread), c.spread));
		__builtin_prefetch((u8 *)row(c.dst, y) + 64, 0, 2);  // for the strips to the right
	}
}

KERNEL(score_difference, ScoreArgs) {
	const struct ScoreArgs c = *a;
	const struct Windows w = *(const struct Windows *)c.windows;
	for (long y = 0, at = c.part * PART; y < c.cells; y++, at += CELL) {
		Exact sum = {BIAS + c.high, c.low};
		weigh(&sum, w.cross, at, -2);
		weigh(&sum, w.squares, at, 1);
		store(row(c.dst, y), rounded(sum));
		__builtin_prefetch((u8 *)row(c.dst, y) + 64, 0, 2);
	}
}

struct EstimateArgs {
	struct Rows dst;
	const void *windows;
	long cells, part;
	f64 energy, share;
	// A window is refused unless its value is above doubt, plus doubt_per_sum times the magnitude of each sum.
	f64 doubt, doubt_per_sum;
	bool *refused;
};

// estimate is backend.Pattern.ScoreEstimate, with the margin already in the doubts.
INLINE void estimate(const struct EstimateArgs c, bool difference) {
	const struct Windows w = *(const struct Windows *)c.windows;
	const f64 *crosses = w.cross.at->strip.at, *squares = w.squares.at->strip.at, highest = difference ? __FLT_MAX__ : 1;
	u64v refused = 0;
	for (long y = 0; y < c.cells; y++) {
		f32 *dst = row(c.dst, y);
		UNROLL for (int x = 0; x < PART; x += LANES(f64)) {
			long at = y * CELL + c.part * PART + x;
			f64v cross = load(f64v, crosses + at), value = load(f64v, squares + at), limit = c.doubt;
			_Pragma("nounroll") for (long i = 0; !difference && i < w.sums.count; i++) {
				f64v sum = load(f64v, w.sums.at[i].strip.at + at);
				value = fma(-(sum * c.share), sum, value);
				limit = fma(__builtin_elementwise_abs(sum), (f64v)c.doubt_per_sum, limit);
			}
			if (difference) value += c.energy - (cross + cross);
			f64v v = difference ? value : cross / __builtin_elementwise_sqrt(value * c.energy);
			u64v drowned = (u64v)~(value > limit);
			v = v < highest ? v : highest;
			store_as(dst + x, (f64v)((u64v)(v > -1 ? v : -1) | drowned));
			refused |= drowned;
		}
		__builtin_prefetch(dst + 16, 0, 2);
	}
	*c.refused = __builtin_reduce_or(refused);
}

KERNEL(estimate_normalized, EstimateArgs) { estimate(*a, false); }
KERNEL(estimate_difference, EstimateArgs) { estimate(*a, true); }

// The layout of a kernel.Tally, and kernel.TraceWidth.
enum { TALLY_SHIFT = 13, TRACE_WIDTH = 4 * PART, TRACE_VECTORS = TRACE_WIDTH / LANES(u32) };

struct TabulateArgs {
	u32 *dst;
	struct Rows src;
	long pitch, height, width;
};

INLINE u32v tallies(const u8 *pixels) {
	u32v v = load_as(u32v, pixels);
	return v + ((u32v)((u16v)v * (u16v)(255 - v)) << TALLY_SHIFT);
}

KERNEL(tabulate, TabulateArgs) {
	const struct TabulateArgs c = *a;
	for (long y = 0; y < c.height; y++) {
		const u8 *src = row(c.src, y);
		u32 *singles = c.dst + y * c.pitch, *pairs = singles + c.pitch / 2;
		for (long x = 0; x < c.width; x += LANES(u32)) {
			u32v here = tallies(src + x), right = tallies(src + x + 1);
			store(singles + x, here), store(pairs + x, here + right);
			__builtin_prefetch(src + x + 128, 0, 2);  // for the tables to the right
		}
	}
}

typedef SLICE(u32) Group;
typedef SLICE(Group) Groups;

struct Change {
	Groups entering, leaving;
};

struct Outline {
	struct Change first, next;
};

// Traced holds the sums of a row of windows. totals adds up whole tallies, and overflows; products adds their high parts.
typedef struct {
	u32v totals[TRACE_VECTORS], products[TRACE_VECTORS];
} Traced;

INLINE void change(Traced *t, u32 sign, Groups groups, const u32 *corner) {
	_Pragma("nounroll") for (const Group *g = groups.at; g < groups.at + groups.count; g++) {
		u32v sums[TRACE_VECTORS] = {};
		_Pragma("nounroll") for (const u32 *distance = g->at; distance < g->at + g->count; distance++) {
			UNROLL for (int v = 0; v < TRACE_VECTORS; v++) sums[v] += load(u32v, corner + *distance + v * LANES(u32));
		}
		UNROLL for (int v = 0; v < TRACE_VECTORS; v++) t->totals[v] += sign * sums[v], t->products[v] += sign * (sums[v] >> TALLY_SHIFT);
	}
}

struct TraceArgs {
	struct Rows dst;
	const f64 *cross;
	const void *outline;
	const u32 *table;
	long cells, strip_pitch, table_pitch;
	f64 count, sum, squares;
	f32 spread;
};

enum Method { ZNCC, NCC, SQDIFF };

// trace rounds nothing before the cross and the spread of a normalised score, or else the score, become floats.
INLINE void trace(const struct TraceArgs c, enum Method method) {
	const struct Outline *outline = c.outline;
	Traced t = {};
	for (long y = 0; y < c.cells; y++) {
		const struct Change *step = y ? &outline->next : &outline->first;
		const u32 *corner = c.table + max(y - 1, 0l) * c.table_pitch;
		change(&t, 1, step->entering, corner);
		change(&t, -1, step->leaving, corner);
		f32 *dst = row(c.dst, y);
		UNROLL for (int v = 0; v < TRACE_VECTORS; v++) {
			f64w sum = convert(f64w, (i32v)(t.totals[v] - (t.products[v] << TALLY_SHIFT))), cross;
			f64w squares = fma(sum, (f64w)255, -convert(f64w, (i32v)t.products[v]));
			const int low = v * LANES(f32), high = low + LANES(f64);
			cross.lo = load(f64v, c.cross + (low / PART * c.strip_pitch + y) * CELL + low % PART);
			cross.hi = load(f64v, c.cross + (high / PART * c.strip_pitch + y) * CELL + high % PART);
			cross = ROUNDER + cross - ROUNDER;
			if (method == ZNCC) cross = fma(-sum, (f64w)c.sum, cross * c.count), squares = fma(-sum, sum, squares * c.count);
			if (method == SQDIFF) store_as(dst + low, squares + c.squares - (cross + cross));
			else store(dst + low, normalized(convert(f32v, cross), convert(f32v, squares), c.spread));
		}
		__builtin_prefetch(dst + TRACE_WIDTH, 0, 2), __builtin_prefetch(dst + TRACE_WIDTH + 16, 0, 2);  // for the windows to the right
	}
}

KERNEL(trace_zncc, TraceArgs) { trace(*a, ZNCC); }
KERNEL(trace_ncc, TraceArgs) { trace(*a, NCC); }
KERNEL(trace_sqdiff, TraceArgs) { trace(*a, SQDIFF); }
