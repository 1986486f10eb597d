/* How pictures meet a network: their scale, and their values. Training and translation share this,
 * so that a model sees the same in both. */
#pragma once

#include "engine/base/image.h"

#include <math.h>

/* A longer picture than this many times the frame it covers is squeezed. */
enum { VS_MAX_OVERHANG = 8 };

/* The smallest size with the shape of `picture` that covers `frame`. */
static inline VsSize vs_size_covering(VsSize picture, VsSize frame)
{
    const double factor =
        MAX((double)frame.width / picture.width, (double)frame.height / picture.height);

    return (VsSize){(int)MIN(round(picture.width * factor), VS_MAX_OVERHANG * frame.width),
                    (int)MIN(round(picture.height * factor), VS_MAX_OVERHANG * frame.height)};
}

/* About that many pixels, in the shape of `picture`, with sides that are multiples of `step`. */
static inline VsSize vs_size_shaped_like(VsSize picture, int pixels, int step)
{
    const double shape = CLAMP((double)picture.width / picture.height, 0.25, 4.0);

    return (VsSize){step * (int)round(sqrt(pixels * shape) / step),
                    step * (int)round(sqrt(pixels / shape) / step)};
}

/* The inverse of VS_LEVEL_TO_VALUE, rounded. */
static inline guint8 vs_value_to_level(float value)
{
    const float level = (value * 127.5F) + 128.0F;

    return (guint8)(level > 0.0F ? MIN(level, 255.0F) : 0.0F);
}
