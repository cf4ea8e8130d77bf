// Fourier transforms along strips.
#include "strips.h"

// A Number is a vector of complex numbers.
typedef struct {
	f64v re, im;
} Number;

INLINE Number number_at(const f64 *p) { return (Number){load(f64v, p), load(f64v, p + PART)}; }
INLINE void put(f64 *p, Number z) { store(p, z.re), store(p + PART, z.im); }

INLINE Number plus(Number a, Number b) { return (Number){a.re + b.re, a.im + b.im}; }
INLINE Number minus(Number a, Number b) { return (Number){a.re - b.re, a.im - b.im}; }
// plus_i and minus_i return a + ib and a − ib.
INLINE Number plus_i(Number a, Number b) { return (Number){a.re - b.im, a.im + b.re}; }
INLINE Number minus_i(Number a, Number b) { return (Number){a.re + b.im, a.im - b.re}; }
INLINE Number times(Number z, Number w) { return (Number){fma(z.re, w.re, -(z.im * w.im)), fma(z.im, w.re, z.re * w.im)}; }
INLINE Number times_conjugate(Number z, Number w) { return (Number){fma(z.re, w.re, z.im * w.im), fma(z.im, w.re, -(z.re * w.im))}; }

struct PairArgs {
	f64 *dst, *first, *second;
	long cells;
};

KERNEL(multiply, PairArgs) {
	const struct PairArgs c = *a;
	EACH_VECTOR(i, c.cells, PART) put(c.dst + i, times_conjugate(number_at(c.first + i), number_at(c.second + i)));
}

KERNEL(add_product, PairArgs) {
	const struct PairArgs c = *a;
	EACH_VECTOR(i, c.cells, PART) put(c.dst + i, plus(times_conjugate(number_at(c.first + i), number_at(c.second + i)), number_at(c.dst + i)));
}

// radix2 works in place.
KERNEL(radix2, PairArgs) {
	const struct PairArgs c = *a;
	EACH_VECTOR(i, c.cells, CELL) {
		f64v first = load(f64v, c.first + i), second = load(f64v, c.second + i);
		store(c.first + i, first + second), store(c.second + i, first - second);
	}
}

struct Radix4Args {
	f64 *strip;
	const void *twiddles;  // three complex numbers for each block
	long blocks, cells;    // cells counts those of a quarter
};

// These take the quarters of a block, which are so many numbers apart.
INLINE void forward(f64 *q, long apart, const Number w[3]) {
	Number second = times(number_at(q + apart), w[0]), fourth = times(number_at(q + 3 * apart), w[2]);
	Number b = plus(second, fourth), d = minus(second, fourth);
	Number first = number_at(q), third = times(number_at(q + 2 * apart), w[1]);
	Number a = plus(first, third), c = minus(first, third);
	put(q, plus(a, b)), put(q + apart, minus(a, b));
	put(q + 2 * apart, minus_i(c, d)), put(q + 3 * apart, plus_i(c, d));
}

INLINE void inverse(f64 *q, long apart, const Number w[3]) {
	Number a = plus(number_at(q), number_at(q + apart)), b = minus(number_at(q), number_at(q + apart));
	Number c = plus(number_at(q + 2 * apart), number_at(q + 3 * apart)), d = minus(number_at(q + 2 * apart), number_at(q + 3 * apart));
	put(q, plus(a, c)), put(q + 2 * apart, times_conjugate(minus(a, c), w[1]));
	put(q + apart, times_conjugate(plus_i(b, d), w[0])), put(q + 3 * apart, times_conjugate(minus_i(b, d), w[2]));
}

#define RADIX4(way)                                                                                        \
	KERNEL(way##4, Radix4Args) {                                                                           \
		const struct Radix4Args c = *a;                                                                    \
		for (long block = 0; block < c.blocks; block++) {                                                  \
			const f64 *twiddle = (const f64 *)c.twiddles + 6 * block;                                      \
			const Number w[3] = {{twiddle[0], twiddle[1]}, {twiddle[2], twiddle[3]}, {twiddle[4], twiddle[5]}}; \
			EACH_VECTOR(i, c.cells, PART) way(c.strip + 4 * block * c.cells * CELL + i, c.cells * CELL, w); \
		}                                                                                                  \
	}
RADIX4(forward)
RADIX4(inverse)
