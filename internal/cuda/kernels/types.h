#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i8 = signed char;
using i64 = long long;
using i128 = __int128;

// Vectors, which move in one instruction.
typedef u32 Words2 __attribute__((ext_vector_type(2)));
typedef u32 Words4 __attribute__((ext_vector_type(4)));
typedef double Complex __attribute__((ext_vector_type(2)));

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("nounroll")

// EACH_FORMAT defines a kernel for each sample type and number of samples in a pixel.
#define EACH_LAYOUT(define, T) define(T, 1) define(T, 3) define(T, 4)
#define EACH_FORMAT(define) EACH_LAYOUT(define, u8) EACH_LAYOUT(define, u16) EACH_LAYOUT(define, float)
