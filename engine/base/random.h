/* Counter-based random numbers. A stream is named by seed, step and purpose, so no generator state
 * needs saving, and drawing for one purpose never shifts the numbers of another. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 key;
    guint64 counter;
} VsRandom;

VsRandom vs_random_stream(guint64 seed, guint64 step, const char *purpose);

guint64 vs_random_bits(VsRandom *random);
/* In [0, 1). */
float vs_random_uniform(VsRandom *random);
float vs_random_normal(VsRandom *random);
/* In [0, limit). */
guint32 vs_random_below(VsRandom *random, guint32 limit);
/* `count` different numbers from [0, limit), in random order. */
void vs_random_distinct(VsRandom *random, guint32 limit, guint32 count, gint32 *numbers);
