/* Brings a user's mesh and poses into one world in millimetres, or says what keeps them apart. */
#pragma once

#include "engine/simulate/lumen/view.h"

/* The millimetres in "mm", "cm", "m", "um" or "in". Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_unit_parse(const char *name, float *millimetres, GError **error);

/* The wall of a mesh in a unit of `stated_mm`. Fails with VS_ERROR_BAD_INPUT if it is empty, or if
 * no lumen has its size. For 0 it is taken to be in millimetres, and must also look so. */
VsWall *vs_wall_from_mesh(const VsMesh *mesh, float stated_mm, GError **error);

/* How to read a user's poses. */
typedef struct {
    float unit_mm;
    gboolean other_axes; /* RAS for a mesh in LPS, or the reverse */
    gboolean inverted;   /* world to camera */
} VsPoseReading;

/* The `given` VsPoses in the wall's world. `outside` gets how many are not in the lumen. If most
 * are not, it fails with VS_ERROR_BAD_INPUT and names the reading that would fit. */
GArray *vs_poses_place(const VsWall *wall, const GArray *given, VsPoseReading reading,
                       guint *outside, GError **error);
