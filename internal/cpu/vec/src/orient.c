#include "bytes.h"

// width and height are those of src, and are at least a step's: a block of pixels across, and a vector of them down.
// Pixels of 3, 6 or 12 bytes are padded to a power of two on the way, and 4 bytes past both rows' ends are touched.
struct TransposeArgs {
	struct Rows dst, src;
	long width, height, size;
};

INLINE void transpose_pixels(const struct TransposeArgs *a, int size) {
	const struct TransposeArgs c = *a;
	const int padded = size % 3 ? size : size / 3 * 4, n = 16 / padded;
	u8v pad, unpad;
	UNROLL for (int i = 0; i < WIDTH; i++) pad[i] = i % 16 / padded * size + i % padded, unpad[i] = i % 16 / size * padded + i % 16 % size;

	EACH_STEP(y, c.height, n * BLOCKS) EACH_STEP(x, c.width, n) {
		const u8 *from = (const u8 *)row(c.src, y) + x * size;
		u8v v[16], zipped[16];
		UNROLL for (int i = 0; i < n; i++) {
			v[i] = load_blocks(from + i * c.src.stride, n * c.src.stride);
			if (size != padded) v[i] = pick_bytes(v[i], pad);
		}
		UNROLL for (int round = 1; round < n; round *= 2) {
			UNROLL for (int i = 0; i < n; i++) zipped[i] = zip(v[i / 2], v[i / 2 + n / 2], padded, i % 2);
			UNROLL for (int i = 0; i < n; i++) v[i] = zipped[i];
		}
		UNROLL for (int i = 0; i < n; i++) {
			u8 *to = (u8 *)row(c.dst, x + i) + y * size;
			if (size == padded) store(to, v[i]);
			else store_blocks(to, 12, pick_bytes(v[i], unpad));
		}
	}
}

KERNEL(transpose, TransposeArgs) {
#define SIZE(n) case n: return transpose_pixels(a, n);
	switch (a->size) { SIZE(1) SIZE(2) SIZE(3) SIZE(4) SIZE(6) SIZE(8) SIZE(12) SIZE(16) }
}
