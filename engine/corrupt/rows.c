#include "engine/corrupt/rows.h"

/* Without it, rounding errors would drop a flat area by a level. */
#define TRUNCATION_SLACK 2e-3F

VS_ROW_LOOP static void truncate_levels(const float *levels, guint8 *restrict row, int count)
{
    for (int i = 0; i < count; i++) {
        const int level = (int)(levels[i] + TRUNCATION_SLACK);

        row[i] = (guint8)CLAMP(level, 0, G_MAXUINT8);
    }
}

void vs_row_store(const float *levels, VsImage *image, int y)
{
    truncate_levels(levels, vs_row(image, y), vs_row_length(image));
}

void vs_row_draw(VsRandom *random, guint16 *draws, int count)
{
    enum { EACH = sizeof(guint64) / sizeof *draws };

    for (int i = 0; i < count; i += EACH) {
        const guint64 bits = vs_random_bits(random);

        if (i + EACH <= count)
            memcpy(draws + i, &bits, sizeof bits);
        else
            memcpy(draws + i, &bits, (count - i) * sizeof *draws);
    }
}

VsLevelRange vs_level_range(const VsImage *image)
{
    const guint8 *end = vs_row(image, image->height);
    guint8 darkest = G_MAXUINT8, brightest = 0;

    for (const guint8 *sample = image->pixels; sample < end; sample++) {
        darkest = MIN(darkest, *sample);
        brightest = MAX(brightest, *sample);
    }
    return (VsLevelRange){darkest, brightest};
}
