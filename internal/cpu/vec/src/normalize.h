// The last step of a normalised score, which the full map and the sieve must take alike.
#pragma once

#include "vec.h"

// normalized is backend.Pattern.Normalize of the shrunk terms. Only a spread of zero is below 2⁻¹⁰⁰, and its cross is zero too.
#define normalized(cross, spread, pattern_spread) ({                                   \
	__auto_type both = spread * 0x1p-40f * pattern_spread;                             \
	__auto_type v = cross * 0x1p-40f / __builtin_elementwise_sqrt(both > 0x1p-100f ? both : 0x1p-100f); \
	v = v < 1 ? v : 1;                                                                 \
	v > -1 ? v : -1;                                                                   \
})
