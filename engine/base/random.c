#include "engine/base/random.h"

#include <math.h>

/* The finaliser and the odd increment of SplitMix64. */
#define GOLDEN_GAMMA G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

static guint64 mix(guint64 bits)
{
    bits = (bits ^ (bits >> 30)) * G_GUINT64_CONSTANT(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * G_GUINT64_CONSTANT(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

VsRandom vs_random_stream(guint64 seed, guint64 step, const char *purpose)
{
    guint64 key = mix(mix(seed + GOLDEN_GAMMA) + step);

    for (const char *letter = purpose; *letter; letter++)
        key = mix(key + GOLDEN_GAMMA + (guchar)*letter);
    return (VsRandom){.key = key};
}

guint64 vs_random_bits(VsRandom *random)
{
    return mix(random->key + (++random->counter * GOLDEN_GAMMA));
}

float vs_random_uniform(VsRandom *random)
{
    return (float)(vs_random_bits(random) >> 40) * 0x1p-24F;
}

float vs_random_normal(VsRandom *random)
{
    const float radius = sqrtf(-2.0F * logf(1.0F - vs_random_uniform(random)));

    return radius * cosf(2.0F * (float)G_PI * vs_random_uniform(random));
}

guint32 vs_random_below(VsRandom *random, guint32 limit)
{
    return (guint32)(((vs_random_bits(random) >> 32) * limit) >> 32);
}

void vs_random_distinct(VsRandom *random, guint32 limit, guint32 count, gint32 *numbers)
{
    g_return_if_fail(count <= limit);

    g_autofree guint8 *taken = g_malloc0((limit / 8) + 1);

    for (guint32 drawn = 0; drawn < count;) {
        const guint32 number = vs_random_below(random, limit);
        const guint8 bit = (guint8)(1U << (number % 8));

        if (taken[number / 8] & bit)
            continue;
        taken[number / 8] |= bit;
        numbers[drawn++] = (gint32)number;
    }
}
