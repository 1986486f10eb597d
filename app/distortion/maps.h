/* A frame's distortion maps: their names, their stored form, and their size in the frame. */
#pragma once

#include "engine/distortion/distortion.h"

/* Scores and thresholds run from 0 to 1. This one is VS_DISTORTION_THRESHOLD. */
#define VS_DISTORTION_LIMIT 0.5F

/* "combined", "segmenter", "features" or "structure": for the command line, so not translated. */
const char *vs_signal_name(VsSignal signal);
/* These fail with VS_ERROR_INVALID_SETTING. `option` is for the message. */
gboolean vs_signal_parse(const char *name, VsSignal *signal, GError **error);
gboolean vs_threshold_parse(const char *text, const char *option, float *threshold, GError **error);

/* For JSON: without the digits that a float only seems to have. */
double vs_level_digits(double level);
/* The lowest level of a map that counts as distorted. */
guint8 vs_threshold_level(float threshold);

/* One grey PNG with, from the top, the labels, the looks and each map that there is. */
GBytes *vs_maps_encode(const VsDistortion *distortion, GError **error);
/* Bit N of `signals` says that it has map N. The scores stay zero. */
VsDistortion *vs_maps_decode(GBytes *bytes, guint signals, GError **error);

/* A map's levels at another size, bilinearly. Free them with g_free(). */
guint8 *vs_map_enlarge(const VsDistortion *distortion, VsSignal signal, VsSize size);
