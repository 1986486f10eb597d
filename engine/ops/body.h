/* The vocabulary of kernel bodies. A back end compiles all bodies twice: once as they are, and once
 * with VS_REAL_IS_BF16. Arithmetic is in f32 either way. */
#pragma once

#include "engine/ops/kernel.h"

#include <math.h>
#include <string.h>

#ifdef __CUDACC__
#define VS_BODY static __device__ __forceinline__
#define VS_VECTORIZE
#define VS_VECTORIZE_REDUCING(...) VS_READ_AHEAD
#define VS_UNROLL _Pragma("unroll")
/* Keeps many of a long sum's reads in flight. The order of its terms stays. */
#define VS_READ_AHEAD _Pragma("unroll 16")
#else
#define VS_PRAGMA(text) _Pragma(#text)
#define VS_BODY static inline __attribute__((always_inline, unused))
#define VS_VECTORIZE _Pragma("omp simd")
#define VS_VECTORIZE_REDUCING(...) VS_PRAGMA(omp simd reduction(__VA_ARGS__))
#define VS_UNROLL _Pragma("GCC unroll 16")
#define VS_READ_AHEAD
#endif

/* VS_AS_ON_A_GPU lets a test compile the bodies for a CPU as nvcc sees them. */
#if defined(__CUDACC__) || defined(VS_AS_ON_A_GPU)
enum { VS_LANE_BLOCK = 1 };
#else
enum { VS_LANE_BLOCK = 256 };
#endif

VS_BODY float vs_from_bits(uint32_t bits)
{
    const union {
        uint32_t bits;
        float value;
    } both = {bits};

    return both.value;
}

VS_BODY uint32_t vs_to_bits(float value)
{
    const union {
        float value;
        uint32_t bits;
    } both = {value};

    return both.bits;
}

#ifdef VS_REAL_IS_BF16
typedef uint16_t VsReal;

VS_BODY float vs_load(VsReal stored)
{
    return vs_from_bits((uint32_t)stored << 16);
}

/* Rounds to nearest even. Rounding could carry a NaN into another number, so it is kept apart. */
VS_BODY VsReal vs_store(float value)
{
    const uint32_t bits = vs_to_bits(value);
    const uint32_t rounded = bits + 0x7fffU + ((bits >> 16) & 1U);

    return (VsReal)(((bits & 0x7fffffffU) > 0x7f800000U ? 0x7fc00000U : rounded) >> 16);
}
#else
typedef float VsReal;

VS_BODY float vs_load(VsReal stored)
{
    return stored;
}

VS_BODY VsReal vs_store(float value)
{
    return value;
}
#endif

VS_BODY int vs_min(int a, int b)
{
    return a < b ? a : b;
}

VS_BODY int vs_max(int a, int b)
{
    return a > b ? a : b;
}

VS_BODY float vs_larger(float a, float b)
{
    return b <= a ? a : b;
}

/* Reduces one column's `lanes` lanes from `lane` on. They are at most VS_LANE_BLOCK, so the sums
 * fit in local arrays: on a GPU, in registers. */
typedef void (*VsReduction)(const VsKernelArgs *args, int row, int column, int lane, int lanes);

VS_BODY void vs_reduce_span(const VsKernelArgs *args, VsSpan span, VsReduction reduce)
{
    for (int x = span.x0; x < span.x1; x++) {
        for (int lane = span.c0; lane < span.c1; lane += VS_LANE_BLOCK)
            reduce(args, span.row, x, lane,
                   VS_LANE_BLOCK == 1 ? 1 : vs_min(VS_LANE_BLOCK, span.c1 - lane));
    }
}

VS_BODY int vs_clamp_index(int index, int length)
{
    return vs_min(vs_max(index, 0), length - 1);
}

/* Mirrors about the edge pixels, without repeating them. */
VS_BODY int vs_reflect_index(int index, int length)
{
    const int mirrored = index < 0 ? -index : index;

    return mirrored < length ? mirrored : (2 * length) - 2 - mirrored;
}

/* Rows are counted through all images, as in a grid. */
VS_BODY int64_t vs_row_start(const VsOperand *operand, int row)
{
    const int height = operand->shape.h;

    return ((row / height) * operand->image_pitch) + ((row % height) * operand->row_pitch);
}

VS_BODY VsReal *vs_row(const VsOperand *operand, int row)
{
    return (VsReal *)operand->data + vs_row_start(operand, row);
}

/* For operands that are f32 in both precisions. */
VS_BODY float *vs_row_f32(const VsOperand *operand, int row)
{
    return (float *)operand->data + vs_row_start(operand, row);
}

/* expf() within 2e-7, in a form that vectorises. A NaN stays one. */
VS_BODY float vs_exp(float x)
{
    const float above = x < -87.0F ? -87.0F : x;
    const float bounded = above > 88.0F ? 88.0F : above;
    /* Adding 1.5 * 2^23 leaves the nearest whole number in the low bits. */
    const float shifted = (bounded * 1.44269504F) + 12582912.0F;
    const float twos = shifted - 12582912.0F;
    const float rest = (bounded - (twos * 0.693359375F)) + (twos * 2.12194440e-4F);
    float series = 1.0F;

    VS_UNROLL
    for (int term = 7; term >= 1; term--)
        series = 1.0F + (series * rest * (1.0F / (float)term));
    return series * vs_from_bits((vs_to_bits(shifted) + 127U) << 23);
}
