/* What a segmenter learns by. */
#include "engine/losses/losses.h"

#define SMALLEST_SHARE 1e-30F

VsValue *vs_cross_entropy(VsValue *shares, VsValue *truth)
{
    const float count = (float)vs_shape_count(truth->shape);
    VsValue *weight = vs_affine(vs_mean(truth), -count, -1e-6F);

    return vs_divide(vs_dot(vs_log(shares, SMALLEST_SHARE), truth), weight);
}

static VsValue *class_totals(VsValue *x)
{
    const VsShape shape = x->shape;

    return vs_sum_pixels(vs_reshape(x, (VsShape){1, shape.n * shape.h, shape.w, shape.c}), 1.0F);
}

VsValue *vs_dice_loss(VsValue *shares, VsValue *truth, VsValue *labelled)
{
    VsValue *overlap = class_totals(vs_multiply(shares, truth));
    VsValue *sizes = vs_add(class_totals(vs_multiply(shares, labelled)), class_totals(truth));

    return vs_affine(vs_mean(vs_multiply(overlap, vs_power(sizes, -1.0F, 1.0F))), -2.0F, 1.0F);
}
