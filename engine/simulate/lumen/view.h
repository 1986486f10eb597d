/* What a scope sees of a wall from one pose. Picture, mask and depth come from the same rays. */
#pragma once

#include "engine/base/lens.h"
#include "engine/simulate/lumen/mucosa.h"

/* The values in a mask, besides VS_CLASS_OUTSIDE_SCOPE. */
typedef enum { VS_LUMEN_WALL, VS_LUMEN_OPENING, VS_LUMEN_CLASS_COUNT } VsLumenClass;

/* How the light differs from the usual. */
typedef struct {
    float gain, reach; /* factors */
    VsVec aim;         /* added to the beam's direction, in the camera's axes */
} VsLamp;

#define VS_STEADY_LAMP ((VsLamp){1, 1, {0}})

typedef struct {
    const VsWall *wall;
    VsMucosa mucosa;
    VsLook look;
    VsSize size;
    VsVec *rays; /* of each pixel, or zeros; the last lane is the angle that the pixel spans */
} VsViewer;

/* For a VsViewer. Fails with VS_ERROR_NO_MEMORY. */
VsVec *vs_rays_new(const VsLens *lens, GError **error);
/* `random` is for the sensor's noise. The frame has no `pinhole`. */
VsSimulatedFrame *vs_view_render(const VsViewer *viewer, const VsPose *pose, VsLamp lamp,
                                 VsRandom *random, GError **error);

static inline VsVec vs_pose_place(const VsPose *pose)
{
    return vs_vec(pose->position[0], pose->position[1], pose->position[2]);
}

/* A direction in the camera's axes, in the world's. */
static inline VsVec vs_pose_turn(const VsPose *pose, VsVec direction)
{
    VsVec turned = {0};

    for (int i = 0; i < 3; i++)
        turned +=
            vs_vec(pose->rotation[0][i], pose->rotation[1][i], pose->rotation[2][i]) * direction[i];
    return turned;
}
