/* What the effects share. They go row by row, so that their floats stay in the cache. */
#pragma once

#include "engine/base/image.h"
#include "engine/base/random.h"

/* Both clones give the same bits, since neither fuses a product with a sum. */
#ifdef __x86_64__
#define VS_ROW_LOOP __attribute__((target_clones("avx2", "default")))
#else
#define VS_ROW_LOOP
#endif

enum { VS_DRAW_VALUES = 1 << 16 };

/* The samples in a row, three for each pixel. */
static inline int vs_row_length(const VsImage *image)
{
    return image->width * 3;
}

static inline guint8 *vs_row(const VsImage *image, int y)
{
    return image->pixels + (gsize)y * vs_row_length(image);
}

/* Clips and truncates levels from 0 to 255 into row `y`. */
void vs_row_store(const float *levels, VsImage *image, int y);
/* Uniform below VS_DRAW_VALUES. */
void vs_row_draw(VsRandom *random, guint16 *draws, int count);

typedef struct {
    int darkest, brightest;
} VsLevelRange;

/* Over all channels. */
VsLevelRange vs_level_range(const VsImage *image);
