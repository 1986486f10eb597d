/* The connected places where a map reaches the threshold, each within one labelled class. */
#pragma once

#include "app/distortion/maps.h"
#include "app/project/numbering.h"

/* Which map is read, and from which level on a pixel counts as distorted. */
typedef struct {
    VsSignal signal;
    float threshold;
} VsReading;

#define VS_DEFAULT_READING ((VsReading){VS_SIGNAL_COMBINED, VS_DISTORTION_LIMIT})

/* Its classes are indices into a numbering's. */
typedef struct {
    guint8 label;
    guint8 looks; /* another class, or VS_DISTORTION_NO_CLASS if it resembles none */
    float share;  /* of the frame */
    float level;  /* its pixels' mean, from 0 to 1 */
    VsBox box;    /* in the frame's pixels */
} VsBadRegion;

/* VsBadRegion, largest first, without tiny ones. Unless `owners` is NULL, it gets for each pixel of
 * the map the index of its region plus one, or 0; free that with g_free(). */
GArray *vs_regions_find(const VsDistortion *distortion, VsReading reading, VsSize frame_size,
                        guint16 **owners);

/* NULL for VS_DISTORTION_NO_CLASS. */
const VsClass *vs_class_at(const VsNumbering *numbering, guint8 index);
/* Such as "labelled gallbladder, looks like liver". */
char *vs_mixup_sentence(const VsNumbering *numbering, guint8 label, guint8 looks);
