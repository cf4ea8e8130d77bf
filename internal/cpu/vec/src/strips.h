// The strips of package kernel, which matching works on.
#pragma once

#include "vec.h"

// A cell is a row of a strip: a part of real numbers, and a part of imaginary ones. Both count f64.
enum { PART = 8, CELL = 2 * PART };
typedef VECTOR(f64, PART) Part;

// EACH_VECTOR loops over the vectors in the first so many numbers of each cell of a strip.
#define EACH_VECTOR(i, cells, numbers)                                  \
	for (long cell_ = 0, end_ = (cells) * CELL; cell_ < end_; cell_ += CELL) \
		UNROLL for (long i = cell_, lane_ = 0; lane_ < (numbers); i += LANES(f64), lane_ += LANES(f64))

// ROUNDER, times a power of two, is so large that adding it rounds a value to a multiple of that power.
#define ROUNDER 0x1.8p52
