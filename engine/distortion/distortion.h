/* For each pixel of a translation, the evidence that it shows something other than its label. */
#pragma once

#include "engine/base/image.h"

typedef enum {
    VS_SIGNAL_COMBINED,
    VS_SIGNAL_SEGMENTER, /* the project's segmenter, where it is sure */
    VS_SIGNAL_FEATURES,  /* what the classes look like to a pretrained network */
    VS_SIGNAL_STRUCTURE, /* edges and patterns of the source that appear or vanish */
    VS_SIGNAL_COUNT,
} VsSignal;

/* From this level of a map on, a pixel counts as distorted unless the user says otherwise. */
enum { VS_DISTORTION_THRESHOLD = 128 };
/* In `labels` and `looks`. */
enum { VS_DISTORTION_NO_CLASS = 255 };

/* Its pictures have a byte for each pixel of `size`, and stretch over the whole frame. */
typedef struct {
    VsSize size;
    /* 0 is sound and 255 surely distorted. NULL for a signal that could not be had. */
    guint8 *maps[VS_SIGNAL_COUNT];
    /* From 0 to 1: the level of a map's worst patch. Half is its threshold. */
    float scores[VS_SIGNAL_COUNT];
    guint8 *labels; /* the number of each pixel's class */
    guint8 *looks;  /* that of the class which it looks most like, which may be its own, or none */
} VsDistortion;

/* With all its pictures NULL. They are freed with g_free(). */
VsDistortion *vs_distortion_new(VsSize size);
void vs_distortion_free(VsDistortion *distortion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsDistortion, vs_distortion_free)
