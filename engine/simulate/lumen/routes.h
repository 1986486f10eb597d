/* The centre lines from a cavity's entrance into each of its branches. */
#pragma once

#include "engine/simulate/lumen/organ.h"
#include "engine/simulate/lumen/wall.h"

typedef struct {
    VsVec place;
    VsVec up;        /* across the route, and turning as little as it can */
    float clearance; /* smoothed */
    float distance;  /* from the entrance */
} VsWaypoint;

typedef struct {
    GArray *waypoints; /* two or more, from the entrance */
    float fork;        /* how far it goes along earlier routes */
    float length;
} VsRoute;

/* A VsRoute into every branch that a ball of `radius` can reach, from the longest to the shortest.
 * If `start` is NULL, an airway is entered at its widest end and a colon at its lowest. Fails with
 * VS_ERROR_BAD_INPUT. */
GPtrArray *vs_routes_find(const VsWall *wall, VsOrgan organ, float radius, const VsVec *start,
                          GError **error);

/* Goes straight on beyond the route's end. */
VsWaypoint vs_route_at(const VsRoute *route, float distance);
