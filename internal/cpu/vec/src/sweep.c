// The two halves of backend.Sweep, on a row of positions.
#include "vec.h"

enum { MAX_RANK = 12, MAX_PROBES = 64 };

struct ProjectArgs {
	f32 *products;  // a row for each basic pattern
	long pitch;
	const f32 *canvas;
	long count;        // positions, at least two vectors of them
	const long *taps;  // how many samples after a position each spot of each plane lies
	const f32 *basis;
	long planes, spots, rank;
	bool normalize;
};

// Two vectors at a time keep the multipliers busy, and halve the loads of the basis, if their sums fit the registers.
#define VECTORS(rank, normalize) ((rank) <= 4 || (WIDTH == 64 && ((rank) <= 8 || !(normalize))) ? 2 : 1)

INLINE void project_row(const struct ProjectArgs *a, int rank, int vectors, bool normalize) {
	const struct ProjectArgs b = *a;
	EACH_STEP(x, b.count, vectors * LANES(f32)) {
		f32v products[2][MAX_RANK] = {}, spread[2] = {};
		const long *tap = b.taps;
		const f32 *basis = b.basis;
		for (long plane = 0; plane < b.planes; plane++) {
			f32v first[2], sum[2] = {}, squares[2] = {};
			UNROLL for (int i = 0; i < vectors; i++) first[i] = normalize ? load(f32v, b.canvas + x + i * LANES(f32) + *tap) : 0;
			_Pragma("nounroll") for (const long *end = tap + b.spots; tap < end; tap++, basis += MAX_RANK) {
				f32v v[2];
				UNROLL for (int i = 0; i < vectors; i++) {
					v[i] = load(f32v, b.canvas + x + i * LANES(f32) + *tap) - first[i];
					sum[i] += v[i], squares[i] = fma(v[i], v[i], squares[i]);
				}
				UNROLL for (int k = 0; k < rank; k++) {
					UNROLL for (int i = 0; i < vectors; i++) products[i][k] = fma(v[i], (f32v)basis[k], products[i][k]);
				}
			}
			UNROLL for (int i = 0; i < vectors; i++) spread[i] += squares[i] - sum[i] * sum[i] / (f32)b.spots;
		}
		UNROLL for (int i = 0; i < vectors; i++) {
			i32v sound = (spread[i] > 0) & (spread[i] <= __FLT_MAX__);
			f32v scale = 1 / __builtin_elementwise_sqrt(spread[i]);
			UNROLL for (int k = 0; k < rank; k++) {
				store(b.products + k * b.pitch + x + i * LANES(f32), !normalize ? products[i][k] : sound ? products[i][k] * scale : 0);
			}
		}
	}
}

#define BY_RANK(rank, call) ((rank) == 1 ? call(1) : (rank) == 4 ? call(4) : (rank) == 8 ? call(8) : call(12))

KERNEL(project, ProjectArgs) {
#define PROJECT(rank) (a->normalize ? project_row(a, rank, VECTORS(rank, true), true) : project_row(a, rank, VECTORS(rank, false), false))
	BY_RANK(a->rank, PROJECT);
}

struct Seed {
	i32 x, probe;
	f32 score;
};

struct SowArgs {
	// The products of the row and of those above and below it, with zeros on both sides.
	const f32 *above, *middle, *below;
	long pitch;
	const f32 *floors;
	long count;
	const f32 *mixtures;  // of each probe
	long mixture_pitch, probes, rank;
	f32 slack;
	// A score counts as its larger product with these.
	f32 same, reversed;
	struct Seed *seeds;
	long *found;
};

INLINE f32v mix(const f32 *products, long pitch, const f32 *mixture, int rank) {
	f32v score = 0;
	UNROLL for (int k = 0; k < rank; k++) score = fma(load(f32v, products + k * pitch), (f32v)mixture[k], score);
	return score;
}

INLINE void sow_row(const struct SowArgs *a, int rank) {
	const struct SowArgs b = *a;
	long found = 0;
	for (long x = 0; x < b.count; x += LANES(f32)) {
		f32v floor = load(f32v, b.floors + x), length = 0;
		f32 own[MAX_RANK * LANES(f32)];
		UNROLL for (int k = 0; k < rank; k++) {
			f32v product = load(f32v, b.middle + k * b.pitch + x);
			store(own + k * LANES(f32), product);
			length = fma(product, product, length);
		}
		if (!any(length >= floor * floor)) continue;

#define MERIT(score) ({ f32v s_ = (score); larger(s_ * b.same, s_ * b.reversed); })
		f32v merits[MAX_PROBES + 2];
		merits[0] = merits[b.probes + 1] = 0;
		_Pragma("nounroll") for (long p = 0; p < b.probes; p++) merits[p + 1] = MERIT(mix(own, LANES(f32), b.mixtures + p * b.mixture_pitch, rank));
		_Pragma("nounroll") for (long p = 0; p < b.probes; p++) {
			f32v merit = merits[p + 1];
			i32v seed = (merit >= floor) & (merit + b.slack >= larger(merits[p], merits[p + 2]));
			if (!any(seed)) continue;
			const f32 *mixture = b.mixtures + p * b.mixture_pitch;
#define AT(row, dx) MERIT(mix(b.row + x + (dx), b.pitch, mixture, rank))
			seed &= (merit > larger(AT(middle, -1), AT(above, 0))) & (merit >= larger(AT(middle, 1), AT(below, 0)));
			if (!any(seed)) continue;
			seed &= (merit > larger(AT(above, -1), AT(above, 1))) & (merit >= larger(AT(below, -1), AT(below, 1)));
			f32v score = mix(own, LANES(f32), mixture, rank);
			UNROLL for (int lane = 0; lane < LANES(f32); lane++) {
				b.seeds[found] = (struct Seed){x + lane, p, score[lane]};
				found -= x + lane < b.count ? seed[lane] : 0;
			}
		}
	}
	*b.found = found;
}

KERNEL(sow, SowArgs) {
#define SOW(rank) sow_row(a, rank)
	BY_RANK(a->rank, SOW);
}
