// Moving bytes about. Every instruction set does that fastest within blocks of 16, of which a vector has one to four.
#pragma once

#include "vec.h"

typedef VECTOR(u8, 16) Block;
#define BLOCKS (WIDTH / 16)

// load_blocks and store_blocks take blocks that are step bytes apart. They are stored in order, so they may overlap.
INLINE u8v load_blocks(const u8 *p, long step) {
#if WIDTH == 64
	__m512i v = _mm512_inserti32x4(_mm512_castsi128_si512(load(__m128i, p)), load(__m128i, p + step), 1);
	return (u8v)_mm512_inserti32x4(_mm512_inserti32x4(v, load(__m128i, p + 2 * step), 2), load(__m128i, p + 3 * step), 3);
#elif WIDTH == 32
	return (u8v)_mm256_set_m128i(load(__m128i, p + step), load(__m128i, p));
#else
	return (void)step, load(u8v, p);
#endif
}

INLINE void store_blocks(u8 *p, long step, u8v v) {
	UNROLL for (int i = 0; i < BLOCKS; i++) store(p + i * step, load(Block, (const u8 *)&v + 16 * i));
}

// pick_bytes gives each place in a block the byte of that block which the table names, or zero for 128.
INLINE u8v pick_bytes(u8v v, u8v table) {
#ifdef X86
	return (u8v)X86(shuffle_epi8)(v, table);
#else
	return vqtbl1q_u8(v, table);
#endif
}

INLINE Block pick_in_block(Block v, Block table) {
#ifdef X86
	return (Block)_mm_shuffle_epi8(v, table);
#else
	return vqtbl1q_u8(v, table);
#endif
}

// zip takes pieces of a size from a's and b's blocks in turn: from their first halves, or from their second.
INLINE u8v zip(u8v a, u8v b, int size, bool second) {
#ifdef X86
#define ZIP(bits) (second ? (u8v)X86(unpackhi_epi##bits)(a, b) : (u8v)X86(unpacklo_epi##bits)(a, b))
#else
#define ZIP(bits) (second ? (u8v)vzip2q_u##bits(a, b) : (u8v)vzip1q_u##bits(a, b))
#endif
	return size == 1 ? ZIP(8) : size == 2 ? ZIP(16) : size == 4 ? ZIP(32) : ZIP(64);
}
