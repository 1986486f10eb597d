/* The space that a scope's tip can move through, as nodes on a lattice. */
#pragma once

#include "engine/simulate/lumen/wall.h"

enum { VS_NEIGHBOURS = 26, VS_NO_NODE = -1 };

typedef struct {
    VsVec place;
    VsVec wall;      /* the nearest point of it */
    float clearance; /* the distance to that */
    gint32 neighbours[VS_NEIGHBOURS];
} VsCavityNode;

/* The VsCavityNodes that a ball of `radius` can reach from `start`, which is the first, or, if that
 * is NULL, those of the largest cavity. No step to a neighbour crosses the wall. Fails with
 * VS_ERROR_BAD_INPUT. */
GArray *vs_cavity_find(const VsWall *wall, float radius, const VsVec *start, GError **error);
