// backend.Median. A thread goes down a column of a tile. It sorts each row of a square, and merges sorted rows, so that
// squares above each other share most of the work. The compiler drops what no median depends on.
#include "tile.h"

struct MedianArgs {
  Surface dst, src;
};

// A List holds samples in registers, and floats as their backend.SortKey.
template <int N> struct List {
  u32 at[N];

  template <int first, int count, int step = 1> DEVICE List<count> part() const {
    List<count> part;
    UNROLL for (int i = 0; i < count; i++) part.at[i] = at[first + i * step];
    return part;
  }
  DEVICE auto evens() const { return part<0, (N + 1) / 2, 2>(); }
  DEVICE auto odds() const { return part<1, N / 2, 2>(); }
};

// merge is Batcher's odd-even merge of two sorted lists, of which a is not the longer.
template <int M, int N> DEVICE List<M + N> merge(List<M> a, List<N> b) {
  List<M + N> both;
  if constexpr (M == 1) {
    u32 v = a.at[0];
    UNROLL for (int i = 0; i < N; i++) both.at[i] = min(v, b.at[i]), v = max(v, b.at[i]);
    both.at[N] = v;
  } else {
    auto evens = merge(a.evens(), b.evens());
    auto odds = merge(a.odds(), b.odds());
    both.at[0] = evens.at[0];
    both.at[M + N - 1] = M % 2 && N % 2 ? evens.at[(M + 1) / 2 + (N + 1) / 2 - 1] : odds.at[M / 2 + N / 2 - 1];
    UNROLL for (int i = 0; 2 * i + 2 < M + N; i++) {
      both.at[2 * i + 1] = min(odds.at[i], evens.at[i + 1]), both.at[2 * i + 2] = max(odds.at[i], evens.at[i + 1]);
    }
  }
  return both;
}

template <int N> DEVICE List<N> sorted(List<N> list) {
  if constexpr (N == 1) return list;
  else return merge(sorted(list.template part<0, N / 2>()), sorted(list.template part<N / 2, N - N / 2>()));
}

// middle returns the median of a sorted row and the other rows, which are sorted together.
template <int N, int M> DEVICE u32 middle(List<N> row, List<M> others) {
  constexpr int place = (N + M) / 2;
  u32 v = others.at[place];
  UNROLL for (int i = 0; i < N; i++) v = min(v, max(row.at[i], others.at[place - 1 - i]));
  return v;
}

template <class T> DEVICE u32 sort_key(T v) {
  if constexpr (!is_float<T>) return v;
  else return bits<u32>(to_sample<T>(v, 0)) ^ (bits<int>(to_sample<T>(v, 0)) >> 31 | 1u << 31);
}

template <class T> DEVICE T of_key(u32 key) {
  if constexpr (!is_float<T>) return key;
  else return bits<T>(key ^ ((int)~key >> 31 | 1u << 31));
}

template <class T, int S, int size> DEVICE void median(const MedianArgs& args) {
  using Part = Tile<T, S, 32, size / 2>;
  constexpr int rows = 16;  // of a thread
  SHARED Words4 memory[Part::all_rows][Part::vectors];
  Part tile;
  tile.fetch(memory, args.src);
  int column = thread_index() % Part::width, first = thread_index() / Part::width * rows;
  int x = tile.left + column, top = tile.top + first;
  if (x >= args.dst.width * S) return;

  auto sorted_row = [&](int y) {
    List<size> row;
    UNROLL for (int i = 0; i < size; i++) row.at[i] = sort_key(((const T*)memory[first + y])[Part::margin + column + (i - size / 2) * S]);
    return sorted(row);
  };
  // Two squares have all but their outer rows in common.
  List<size> outer = sorted_row(0), second = sorted_row(1), third, fourth;
  List<2 * size> above;
  if constexpr (size == 5) third = sorted_row(2), fourth = sorted_row(3), above = merge(second, third);
  else fourth = second;
  T* dst = args.dst.row<T>(top) + x;
  auto put = [&](int y, u32 v) {
    if (top + y < args.dst.height) *(T*)((u8*)dst + y * args.dst.stride) = of_key<T>(v);
  };
  _Pragma("unroll 2") for (int y = 0; y < rows; y += 2) {
    List<size> inner = sorted_row(y + size - 1), last = sorted_row(y + size);
    auto pair = merge(fourth, inner);
    if constexpr (size == 5) {
      auto others = merge(above, pair);
      put(y, middle(outer, others)), put(y + 1, middle(last, others));
      outer = third, third = inner, above = pair;
    } else {
      put(y, middle(outer, pair)), put(y + 1, middle(last, pair));
      outer = inner;
    }
    fourth = last;
  }
}

#define MEDIANS(T, S)                                                   \
  KERNEL(median3_##T##x##S, MedianArgs, 256) { median<T, S, 3>(args); } \
  KERNEL(median5_##T##x##S, MedianArgs, 256) { median<T, S, 5>(args); }
EACH_FORMAT(MEDIANS)
