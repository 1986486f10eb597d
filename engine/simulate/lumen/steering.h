/* Poses along routes, as a hand would steer a scope: off the centre, off the axis and rolling. */
#pragma once

#include "engine/simulate/lumen/routes.h"
#include "engine/simulate/simulate.h"

enum { VS_ALL_BRANCHES = -1 };

typedef struct {
    int branch;     /* from 1, or VS_ALL_BRANCHES */
    float from, to; /* millimetres along that one branch; `to` may be infinite */
    int count;      /* of frames; if 0, `step` decides */
    float step;     /* millimetres between frames */
    float roll;     /* the most to either side, in degrees */
    guint64 seed;
} VsCourse;

/* The VsPoses. For all branches, each route is flown from just before its fork, and gets a frame at
 * its end as long as there are enough. `visited` gets how many did. Fails with
 * VS_ERROR_INVALID_SETTING. */
GArray *vs_steer_along(const VsWall *wall, const GPtrArray *routes, const VsCourse *course,
                       guint *visited, GError **error);
