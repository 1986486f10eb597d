/* Finds what a ray meets in a mesh, and what lies nearest to a point. Any thread may ask. */
#pragma once

#include "engine/simulate/lumen/mesh.h"

typedef struct VsTracer VsTracer;

typedef struct {
    float distance; /* infinite if nothing is met */
    guint triangle;
    float of_second, of_third; /* the shares of those corners in the point that is met */
} VsHit;

/* The mesh must have a triangle. */
VsTracer *vs_tracer_new(const VsMesh *mesh);
void vs_tracer_free(VsTracer *tracer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTracer, vs_tracer_free)

/* `direction` is of unit length. Both sides of a triangle count. */
VsHit vs_tracer_cast(const VsTracer *tracer, VsVec origin, VsVec direction);
/* The distance from `point` to the mesh, or `limit` if that is less. In the first case `nearest`,
 * which may be NULL, gets the place. */
float vs_tracer_clearance(const VsTracer *tracer, VsVec point, float limit, VsVec *nearest);
