#include "vec.h"

struct BlendArgs {
	f32 *dst;
	const u8 *rows[4];
	long count;  // at least a vector
};

// blend stores (1, 3, 3, 1)/8 of four rows.
#define BLEND(T)                                                                           \
	KERNEL(blend_##T, BlendArgs) {                                                         \
		const struct BlendArgs c = *a;                                                     \
		EACH_STEP(x, c.count, LANES(f32)) {                                                \
			f32v v[4];                                                                     \
			UNROLL for (int i = 0; i < 4; i++) v[i] = load_as(f32v, (const T *)c.rows[i] + x); \
			store(c.dst + x, (v[0] + v[3]) * 0.125f + (v[1] + v[2]) * 0.375f);             \
		}                                                                                  \
	}
BLEND(u8)
BLEND(u16)
BLEND(f32)
