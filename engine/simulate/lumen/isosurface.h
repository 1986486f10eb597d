/* Turns a field into the mesh of where it is zero. */
#pragma once

#include "engine/simulate/lumen/mesh.h"

/* Below 0 inside, and about the distance to the surface. */
typedef float (*VsField)(VsVec point, const void *shape);

/* The closed surface that is first met along x from `inside`, with points about `spacing` apart. */
VsMesh *vs_isosurface(VsField field, const void *shape, VsVec inside, float spacing);
