#include "engine/splat/gaussians.h"

#include <math.h>

GArray *vs_gaussians_new(guint count)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(VsGaussian)), count);
}

float vs_opacity_logit(float opacity)
{
    return logf(opacity / (1.0F - opacity));
}

void vs_posed_frame_free(VsPosedFrame *frame)
{
    g_clear_pointer(&frame->image, vs_image_unref);
    g_clear_pointer(&frame->depth, vs_planes_free);
    g_free(frame);
}

VsSplatView vs_splat_view(const VsLens *pinhole, const double *pose)
{
    VsSplatView view = {.focal = {(float)pinhole->fx, (float)pinhole->fy},
                        .centre = {(float)pinhole->cx, (float)pinhole->cy},
                        .degree = VS_SPLAT_DEGREE};

    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            view.to_camera[column][row] = (float)pose[(4 * row) + column];
        view.eye[row] = (float)pose[(4 * row) + 3];
    }
    return view;
}
