#include "engine/corrupt/effects.h"

static const double factors[VS_SEVERITY_MAX] = {0.4, 0.3, 0.2, 0.1, 0.05};

void vs_lower_contrast(const VsImage *image, int severity, VsImage *result)
{
    const gsize area = (gsize)image->width * image->height;
    const guint8 *from = image->pixels;
    guint8 *restrict to = result->pixels;
    guint64 sums[3] = {0};
    guint8 tables[3][256];

    for (gsize i = 0; i < area; i++)
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += from[i * 3 + channel];
    for (int channel = 0; channel < 3; channel++) {
        const double mean = (double)sums[channel] / (double)area;

        for (int level = 0; level < 256; level++)
            tables[channel][level] = (guint8)((level - mean) * factors[severity - 1] + mean);
    }
    for (gsize i = 0; i < area; i++)
        for (int channel = 0; channel < 3; channel++)
            to[i * 3 + channel] = tables[channel][from[i * 3 + channel]];
}
