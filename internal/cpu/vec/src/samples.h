// Floats as samples of any type.
#pragma once

#include "vec.h"

// store_samples is the twin of backend.Narrow, up to the type's maximum, and of backend.Canonical.
#define store_samples(p, v) _Generic(*(p), u8: store_u8, u16: store_u16, f32: store_f32)(p, v)

INLINE i32v narrowed(f32v v, f32 largest) {
	v = v > 0 ? v : 0;
	return nearest(v < largest ? v : largest);
}

INLINE void store_u8(u8 *p, f32v v) {
#if WIDTH == 32
	i16v words = (i16v)pack16(narrowed(v, 255), narrowed(v, 255));
	store(p, ((u64v)_mm256_packus_epi16(words, words))[0]);
#else
	store_as(p, narrowed(v, 255));
#endif
}

INLINE void store_u16(u16 *p, f32v v) {
#if WIDTH == 32
	store(p, pack16(narrowed(v, 65535), narrowed(v, 65535)).lo);
#else
	store_as(p, narrowed(v, 65535));
#endif
}

INLINE void store_f32(f32 *p, f32v v) { store(p, v == v ? (u32v)v : 0x7FC00000u); }
