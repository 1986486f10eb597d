/* A scene of Gaussians on the host, and the frames that show it. Lengths are in mm. */
#pragma once

#include "engine/base/lens.h"
#include "engine/base/planes.h"
#include "engine/ops/splat-layout.h"

/* The numbers of VsSplatValues, in the order of a PLY file. A scene is a GArray of them. */
typedef struct {
    float position[3];
    float color[3];
    float harmonics[3 * VS_SPLAT_HARMONICS];
    float opacity;
    float scale[3];
    float rotation[4];
} VsGaussian;

enum { VS_GAUSSIAN_NUMBERS = sizeof(VsGaussian) / sizeof(float), VS_MAX_GAUSSIANS = 1 << 23 };

/* Where a member starts among those numbers. */
#define VS_GAUSSIAN_NUMBER(member) ((int)(offsetof(VsGaussian, member) / sizeof(float)))

typedef enum {
    VS_GAUSSIAN_POSITION,
    VS_GAUSSIAN_COLOR,
    VS_GAUSSIAN_HARMONICS,
    VS_GAUSSIAN_OPACITY,
    VS_GAUSSIAN_SCALE,
    VS_GAUSSIAN_ROTATION,
    VS_GAUSSIAN_PARTS,
} VsGaussianPart;

/* All zeros. */
GArray *vs_gaussians_new(guint count);
float vs_opacity_logit(float opacity);

typedef struct {
    VsSplatView view;
    VsImage *image;
    VsPlanes *depth; /* along z, of the image's size, and 0 where it is unknown; or NULL */
} VsPosedFrame;

void vs_posed_frame_free(VsPosedFrame *frame);
/* `pose` is the rows of [R | t], camera to world. `pinhole` must not distort. */
VsSplatView vs_splat_view(const VsLens *pinhole, const double *pose);
