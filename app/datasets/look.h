/* Telling masks and depth maps from frames by what they show, where names do not tell. */
#pragma once

#include "app/datasets/survey.h"

/* From the least like a frame to the most. */
typedef enum {
    VS_LOOKS_EMPTY,  /* one value throughout, or unreadable */
    VS_LOOKS_BINARY, /* two values */
    VS_LOOKS_LEVELS, /* patches of greys or palette entries */
    VS_LOOKS_DEPTH,  /* many 16-bit greys */
    VS_LOOKS_COLORS, /* patches of colours */
    VS_LOOKS_SMOOTH, /* many 8-bit greys without noise: depth, or a grey render */
    VS_LOOKS_PHOTO,
} VsPictureLook;

/* What a few of `paths` look like. */
VsPictureLook vs_pictures_look(const GPtrArray *paths);

/* Changes the role of frames that look like the masks or depth maps of the other frames. Fails only
 * when cancelled. */
gboolean vs_look_for_masks(VsSurvey *survey, GError **error);
