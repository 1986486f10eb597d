#include "engine/corrupt/effects.h"
#include "engine/corrupt/rows.h"

#include <math.h>

static const struct {
    int length;
    double sigma;
} trails[VS_SEVERITY_MAX] = {{21, 3}, {31, 5}, {31, 8}, {31, 12}, {41, 15}};

enum { LONGEST_TRAIL = 41, NARROWEST_REFERENCE = 32 };

typedef struct {
    int x, y;
    float weight;
} Tap;

/* imagecorruptions loses the taps that reach past a whole picture. It refuses pictures narrow
 * enough for that to make them dark, and those keep all taps. */
static int find_taps(int severity, double degrees, int width, Tap *taps)
{
    const int length = trails[severity - 1].length;
    const double sigma = trails[severity - 1].sigma, angle = degrees * G_PI / 180;
    double total = 0;
    int count = 0;

    for (int i = 0; i < length; i++) {
        const Tap tap = {(int)ceil(i * cos(angle) - 0.5), (int)ceil(i * sin(angle) - 0.5),
                         (float)exp(-i * i / (2 * sigma * sigma))};

        total += tap.weight;
        if (tap.x < width || width < NARROWEST_REFERENCE)
            taps[count++] = tap;
    }
    for (int i = 0; i < count; i++)
        taps[i].weight /= (float)total;
    return count;
}

/* Taps never point left. */
VS_ROW_LOOP static void add_tap(const guint8 *row, int length, Tap tap, float *restrict levels)
{
    const int shift = MIN(tap.x * 3, length);
    const guint8 *shifted = row + shift, *last = row + length - 3;

    for (int i = 0; i < length - shift; i++)
        levels[i] += tap.weight * (float)shifted[i];
    for (int i = length - shift; i < length; i += 3)
        for (int channel = 0; channel < 3; channel++)
            levels[i + channel] += tap.weight * (float)last[channel];
}

void vs_blur_by_motion(const VsImage *image, int severity, double degrees, VsImage *result)
{
    Tap taps[LONGEST_TRAIL];
    const int count = find_taps(severity, degrees, image->width, taps);
    const int length = vs_row_length(image);
    g_autofree float *levels = g_malloc_n(length, sizeof *levels);

    for (int y = 0; y < image->height; y++) {
        memset(levels, 0, length * sizeof *levels);
        for (int i = 0; i < count; i++)
            add_tap(vs_row(image, CLAMP(y + taps[i].y, 0, image->height - 1)), length, taps[i],
                    levels);
        vs_row_store(levels, result, y);
    }
}
