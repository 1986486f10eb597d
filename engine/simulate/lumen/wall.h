/* A mesh in millimetres, ready to be looked at and flown through. */
#pragma once

#include "engine/simulate/lumen/tracer.h"

/* A place that the wall surrounds. */
typedef struct {
    VsVec place;
    float clearance, chord; /* to the nearest wall, and from wall to wall */
} VsHollow;

typedef struct {
    VsMesh *mesh;
    VsTracer *tracer;
    gboolean oriented;
    VsVec *normals;  /* of each point, to either side */
    VsVec *bends;    /* of each point: towards the centre of curvature, in 1/mm */
    GArray *hollows; /* VsHollow, a sample from all over, with the roomiest first */
    float area;
    float calibre; /* the diameter of its wider passages; 0 if it surrounds no space */
} VsWall;

/* What a ray sees. */
typedef struct {
    float distance; /* infinite, with nothing else set, if it leaves through an open end */
    VsVec place;
    VsVec normal;    /* smooth, and on the side that is seen */
    float convexity; /* in 1/mm: above 0 on a ridge, and below in a crease */
} VsSpot;

/* Takes over a welded mesh that has a triangle. */
VsWall *vs_wall_new(VsMesh *mesh);
void vs_wall_free(VsWall *wall);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsWall, vs_wall_free)

VsSpot vs_wall_look(const VsWall *wall, VsVec origin, VsVec direction);

/* Whether the wall is nearly all around `place`. This holds up to the mouth of an open end and not
 * beyond, so it needs no closed mesh. Only the triangles' fronts count if `*side` is 1, and their
 * backs if it is -1. If it is 0, it becomes the side that is seen most. */
gboolean vs_wall_surrounds(const VsWall *wall, VsVec place, int *side);
