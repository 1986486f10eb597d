/* Renders a dataset from inside a lumen, built in or the user's, on all cores. */
#pragma once

#include "app/jobs/job.h"
#include "engine/simulate/lumen/flight.h"
#include "engine/simulate/lumen/steering.h"

typedef enum { VS_LIGHT_USUAL, VS_LIGHT_STEADY, VS_LIGHT_VARIED } VsLightChoice;

/* A field that is 0 or NULL takes the default that docs/lumen.md gives. */
typedef struct {
    const char *mesh, *poses, *camera; /* files */
    VsOrgan organ;
    VsLook look;
    VsLightChoice light;
    VsSize size;
    guint64 seed; /* of the anatomy; the course has that of the path */
    float unit_mm, pose_unit_mm;
    VsAxes axes, pose_axes;
    gboolean invert_poses;
    VsCourse course; /* here it is a negative `roll` that takes the default */
    float scope_diameter;
    gboolean has_start;
    VsVec start; /* in the mesh's unit */
} VsFlyRequest;

typedef struct {
    guint frames;
    guint branches, visited; /* both 0 along the user's poses */
    float length;            /* of the way from the entrance to the last frame, or the deepest */
    VsOrgan organ;
    VsAxes axes;
} VsFlyResult;

VsJob *vs_fly_job_new(const VsFlyRequest *request, const char *folder);
const VsFlyResult *vs_fly_job_result(VsJob *job);
