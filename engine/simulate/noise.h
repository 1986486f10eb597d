/* Patterns that fill space, for shaping and colouring tissue. Their features are 1 unit across. */
#pragma once

#include "engine/simulate/vector.h"

/* Four independent smooth fields in [-1, 1]. */
VsVec vs_noise(VsVec point);

/* Round lumps between sharp creases, from 0 in a crease up to about 1. */
float vs_lumps(VsVec point);

/* The cell of a random mosaic that holds a point. */
typedef struct {
    VsVec from_centre;
    float to_border;
    float shade; /* the same all over the cell, in [-1, 1] */
} VsCell;

VsCell vs_cell(VsVec point);
