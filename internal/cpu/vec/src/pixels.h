// Taking the colours of interleaved pixels apart.
#pragma once

#include "bytes.h"

// A Pick takes one colour out of four pixels, and widens it to 32 bits. The pixels come in a group of 12 or 16 bytes for
// each byte of a sample, and each group has its table for pick_bytes.
struct Pick {
	u8 groups[4][16];
};

// EACH_FORMAT and EACH_COLOR_FORMAT repeat a macro for each number of samples in a pixel, and each of their types.
#define EACH_TYPE(define, samples) define(samples, u8) define(samples, u16) define(samples, f32)
#define EACH_COLOR_FORMAT(define) EACH_TYPE(define, 3) EACH_TYPE(define, 4)
#define EACH_FORMAT(define) EACH_TYPE(define, 1) EACH_COLOR_FORMAT(define)

// load_samples widens samples of a size to the 32-bit lanes of V. Floats keep their bits.
#define load_samples(V, p, size) ((size) == 1 ? load_as(V, p) : (size) == 2 ? load_as(V, (const u16 *)(p)) : load(V, p))

// as_floats returns the values of what load_samples or pick returned.
INLINE f32v as_floats(i32v v, int size) { return size == 4 ? (f32v)v : convert(f32v, v); }

// A Picker holds the picks of three colours. A size of 4 stands for floats.
typedef struct {
	int samples, size;
	u8v tables[3][4];
} Picker;

INLINE Picker picker_of(const struct Pick *picks, int samples, int size) {
	Picker p;
	p.samples = samples, p.size = size;
	UNROLL for (int i = 0; i < 3 * size; i++) p.tables[i / size][i % size] = load_blocks(picks[i / size].groups[i % size], 0);
	return p;
}

// pick returns one colour of a vector of pixels, as integers or as the bits of floats.
// Of pixels with three samples it reads 4 bytes too many.
INLINE i32v pick(const Picker *p, const u8 *pixels, int color) {
	if (p->samples == 1) return load_samples(i32v, pixels, p->size);
	u8v picked = 0;
	UNROLL for (int group = 0; group < p->size; group++) {
		picked |= pick_bytes(load_blocks(pixels + 4 * p->samples * group, 4 * p->samples * p->size), p->tables[color][group]);
	}
	return (i32v)picked;
}
