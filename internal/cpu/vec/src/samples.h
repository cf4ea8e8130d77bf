// Floats as samples of any type.
#pragma once

#include "vec.h"

// store_samples is the twin of backend.Narrow, up to the type's maximum, and of backend.Canonical.
#define store_samples(p, v) _Generic(*(p), u8: store_u8, u16: store_u16, f32: store_f32)(p, v)

INLINE f32v clamped(f32v v, f32 largest) { return smaller(larger(v, 0), largest); }
INLINE i32v narrowed(f32v v, f32 largest) { return nearest(clamped(v, largest)); }

// store_integers stores lanes as samples of one or two bytes, which can hold them.
INLINE void store_integers(u8 *p, i32v v, int size) {
#if WIDTH == 32
	__m128i words = _mm_packus_epi32((__m128i)v.lo, (__m128i)v.hi);
	if (size == 1) store(p, _mm_packus_epi16(words, words)[0]);
	else store(p, words);
#else
	if (size == 1) store_as(p, v);
	else store_as((u16 *)p, v);
#endif
}

INLINE f32v canonical(f32v v) { return (f32v)(v == v ? (u32v)v : 0x7FC00000u); }

INLINE void store_u8(u8 *p, f32v v) { store_integers(p, narrowed(v, 255), 1); }
INLINE void store_u16(u16 *p, f32v v) { store_integers((u8 *)p, narrowed(v, 65535), 2); }
INLINE void store_f32(f32 *p, f32v v) { store(p, canonical(v)); }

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
