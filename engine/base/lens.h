/* A scope's calibration. The camera's x points right, y down and z ahead, and the centre of the top
 * left pixel is (0, 0). */
#pragma once

#include "engine/base/image.h"

typedef enum {
    VS_LENS_PINHOLE,    /* with OpenCV's distortion: k1 k2 p1 p2 k3 k4 k5 k6 */
    VS_LENS_FISHEYE,    /* OpenCV's: k1 k2 k3 k4 */
    VS_LENS_SCARAMUZZA, /* C3VD's: a0 a1 a2 a3 a4 c d e, and no fx or fy */
    VS_LENS_MODEL_COUNT,
} VsLensModel;

enum { VS_LENS_TERMS = 8 };

typedef struct {
    VsLensModel model;
    VsSize size;
    double fx, fy, cx, cy;
    double terms[VS_LENS_TERMS]; /* in the order above */
} VsLens;

/* As a camera.json spells them. The terms end with NULL. */
const char *vs_lens_model_name(VsLensModel model);
const char *const *vs_lens_term_names(VsLensModel model);

/* An undistorted pinhole whose `view_angle`, in radians, spans the frame's diagonal. */
VsLens vs_lens_pinhole(VsSize size, double view_angle);
/* Whether it is more than a plain pinhole. */
gboolean vs_lens_distorts(const VsLens *lens);
/* For frames that were scaled to `size`, without cropping. */
VsLens vs_lens_resized(const VsLens *lens, VsSize size);

/* The unit direction in which a pixel looks. FALSE beyond where the model folds back on itself. */
gboolean vs_lens_ray(const VsLens *lens, double x, double y, double ray[3]);
/* The pixel that sees `point`, which may be outside the frame. FALSE if there is none. */
gboolean vs_lens_project(const VsLens *lens, const double point[3], double pixel[2]);
