/* Cheap statistics of pictures that need no network, for watching a run as it trains. */
#pragma once

#include "engine/base/planes.h"

/* A picture made small, as brightness, two colour differences, and two bands of detail in the
 * brightness. All are in levels of 255. `box` may be NULL. */
VsPlanes *vs_sketch(const VsImage *image, const VsBox *box, GError **error);

/* The rest take sketches, or arrays of them. */

/* Pearson's, of the brightness; 0 if either is flat. */
double vs_brightness_correlation(const VsPlanes *first, const VsPlanes *second);
/* The same of the bands of detail, which a change of lighting leaves alone. */
double vs_detail_correlation(const VsPlanes *first, const VsPlanes *second);

/* How far a pixel's colour usually is from the mean of its own picture, */
double vs_contrast_within(const GPtrArray *sketches);
/* and from the mean of all pictures at its place. */
double vs_contrast_between(const GPtrArray *sketches);

/* How often each level occurs in each plane of some pictures. */
typedef struct VsLook VsLook;

VsLook *vs_look_new(const GPtrArray *sketches);
void vs_look_free(VsLook *look);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsLook, vs_look_free)

/* The mean over the planes of the earth mover's distance, in units of the plane's spread in `real`.
 */
double vs_look_distance(const VsLook *look, const VsLook *real);
