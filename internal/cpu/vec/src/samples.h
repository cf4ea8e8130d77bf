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

// store_four is store_samples for four vectors in a row, which are narrowed faster together.
#define store_four(p, v) _Generic(*(p), u8: store_four_u8, u16: store_four_u16, f32: store_four_f32)(p, v)

INLINE u16v narrowed_pair(const f32v v[2], f32 largest) { return pack16(narrowed(v[0], largest), narrowed(v[1], largest)); }

INLINE void store_four_u8(u8 *p, const f32v v[4]) { store(p, pack8((i16v)narrowed_pair(v, 255), (i16v)narrowed_pair(v + 2, 255))); }

INLINE void store_four_u16(u16 *p, const f32v v[4]) {
	store(p, narrowed_pair(v, 65535));
	store(p + LANES(u16), narrowed_pair(v + 2, 65535));
}

INLINE void store_four_f32(f32 *p, const f32v v[4]) {
	UNROLL for (int i = 0; i < 4; i++) store_f32(p + i * LANES(f32), v[i]);
}
