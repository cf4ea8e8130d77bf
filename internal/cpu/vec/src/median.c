// backend.Median for four rows at once. Each row of a square is sorted, and sorted rows are merged, so that squares
// above each other share most of the work. The loops are unrolled, and the compiler drops what no median depends on.
#include "vec.h"

enum { ROWS = 4 };

struct MedianArgs {
	u8 *dst[ROWS];
	const u8 *src[ROWS + 4];  // from the top left corner of the first square
	long count;               // bytes, in whole vectors
	long pixel;               // bytes
};

// Vectors hold samples of so many bytes, whatever their type here. Floats are held as their backend.SortKey.
#define BY_SIZE(bytes, f, a, b) (bytes == 1 ? (u32v)f((u8v)a, (u8v)b) : bytes == 2 ? (u32v)f((u16v)a, (u16v)b) : f(a, b))
INLINE u32v lesser(int bytes, u32v a, u32v b) { return BY_SIZE(bytes, min, a, b); }
INLINE u32v greater(int bytes, u32v a, u32v b) { return BY_SIZE(bytes, max, a, b); }

INLINE void order(u32v *list, int bytes, int i, int j) {
	u32v a = list[i], b = list[j];
	list[i] = lesser(bytes, a, b), list[j] = greater(bytes, a, b);
}

// merge is Batcher's odd-even merge of two sorted lists. They are filled up with the largest value, which costs nothing.
INLINE void merge(u32v *both, int bytes, const u32v *a, int m, const u32v *b, int n) {
	int half = n <= 2 ? n : n <= 4 ? 4 : n <= 8 ? 8 : 16;
	u32v list[32];
	UNROLL for (int i = 0; i < half; i++) list[i] = i < m ? a[i] : ~0u, list[half + i] = i < n ? b[i] : ~0u;
	UNROLL for (int i = 0; i < half; i++) order(list, bytes, i, i + half);
	UNROLL for (int gap = 8; gap > 0; gap /= 2) {
		UNROLL for (int i = 0; i < 2 * half; i++) {
			if (gap < half && i & gap && i + gap < 2 * half) order(list, bytes, i, i + gap);
		}
	}
	UNROLL for (int i = 0; i < m + n; i++) both[i] = list[i];
}

INLINE u32v sort_key(f32v v) {
	i32v bits = (i32v)(v == v ? v : __builtin_nanf(""));
	return (u32v)(bits ^ (bits >> 31 | (i32)0x80000000));
}

INLINE u32v of_key(u32v key) { return key ^ (u32v)((i32v)~key >> 31 | (i32)0x80000000); }

INLINE void sort_row(u32v *row, int bytes, int size, const u8 *src, long pixel) {
	UNROLL for (int i = 0; i < size; i++) row[i] = bytes == 4 ? sort_key(load(f32v, src + i * pixel)) : load(u32v, src + i * pixel);
	u32v *three = row + size - 3;
	order(three, bytes, 1, 2);
	merge(three, bytes, three, 1, three + 1, 2);
	if (size == 5) order(row, bytes, 0, 1), merge(row, bytes, row, 2, three, 3);
}

// middle returns the median of a sorted row and the other rows, which are sorted together.
INLINE u32v middle(int bytes, int size, const u32v *row, const u32v *others) {
	int place = size * size / 2;
	u32v v = others[place];
	UNROLL for (int i = 0; i < size; i++) v = lesser(bytes, v, greater(bytes, row[i], others[place - 1 - i]));
	return bytes == 4 ? of_key(v) : v;
}

INLINE void median(const struct MedianArgs *a, int bytes, int size) {
	for (long x = 0; x < a->count; x += WIDTH) {
		u32v rows[ROWS + 4][5], pairs[ROWS / 2 + 1][10], others[20], medians[ROWS];
		UNROLL for (int y = 0; y < size - 1; y++) sort_row(rows[y], bytes, size, a->src[y] + x, a->pixel);
		if (size == 5) merge(pairs[0], bytes, rows[1], size, rows[2], size);
		// Two squares have all but their outer rows in common.
		UNROLL for (int y = 0; y < ROWS; y += 2) {
			int last = y + size;
			u32v *pair = pairs[y / 2 + 1];
			sort_row(rows[last - 1], bytes, size, a->src[last - 1] + x, a->pixel);
			merge(pair, bytes, rows[last - 2], size, rows[last - 1], size);
			if (size == 5) merge(others, bytes, pairs[y / 2], 10, pair, 10);
			medians[y] = middle(bytes, size, rows[y], size == 5 ? others : pair);
			sort_row(rows[last], bytes, size, a->src[last] + x, a->pixel);
			medians[y + 1] = middle(bytes, size, rows[last], size == 5 ? others : pair);
		}
		UNROLL for (int y = ROWS - 1; y >= 0; y--) store(a->dst[y] + x, medians[y]);
	}
}

KERNEL(median3_u8, MedianArgs) { median(a, 1, 3); }
KERNEL(median5_u8, MedianArgs) { median(a, 1, 5); }
KERNEL(median3_u16, MedianArgs) { median(a, 2, 3); }
KERNEL(median5_u16, MedianArgs) { median(a, 2, 5); }
KERNEL(median3_f32, MedianArgs) { median(a, 4, 3); }
KERNEL(median5_f32, MedianArgs) { median(a, 4, 5); }
