#include "engine/simulate/develop.h"

static const VsVec WHITE = {1, 1, 1}, LUMINANCE = {0.3f, 0.59f, 0.11f};

float vs_exposure(const VsVec *radiance, VsSize size, float mean)
{
    double sum = 0, count = 0;

    for (int i = 0; i < size.width * size.height; i++) {
        sum += vs_dot(radiance[i], LUMINANCE);
        count += radiance[i][0] > 0;
    }
    return sum > 0 ? (float)(mean * count / sum) : 1;
}

/* Spreads a share of each pixel to its two neighbours in a row or column. */
static void soften_line(VsVec *pixel, int count, gssize stride, float share)
{
    VsVec before = *pixel;

    for (int i = 0; i < count; i++, pixel += stride) {
        VsVec here = *pixel, after = i + 1 < count ? pixel[stride] : here;

        *pixel = vs_mix(here, (before + after) / 2, share);
        before = here;
    }
}

void vs_soften(VsVec *radiance, VsSize size, float share)
{
    for (gssize y = 0; y < size.height; y++)
        soften_line(radiance + y * size.width, size.width, 1, share);
    for (int x = 0; x < size.width; x++)
        soften_line(radiance + x, size.height, size.width, share);
}

/* From linear light to a level in [0, 255], with a shoulder that eases into white. */
static float encode(float light)
{
    return 255 * sqrtf(light / sqrtf(sqrtf(1 + light * light * light * light)));
}

void vs_develop(const VsVec *radiance, VsVec gain, float noise, VsRandom *random, VsImage *image)
{
    for (gssize i = 0; i < (gssize)image->width * image->height; i++) {
        /* Mostly shared by the channels, as in a camera that has smoothed its colour. */
        VsVec grain = noise > 0 ? vs_around(random, vs_vec(0, 0, 0), WHITE * noise) : (VsVec){0};
        float shared = grain[0] + grain[1] + grain[2];

        for (int channel = 0; channel < 3; channel++) {
            float level = encode(radiance[i][channel] * gain[channel]);

            level += (shared + grain[channel]) * (0.4f + level / 255) + 0.5f;
            image->pixels[3 * i + channel] = (guint8)CLAMP(level, 0.0f, 255.0f);
        }
    }
}
