/* What a segmenter, or a head that names classes, learns by. */
#include "engine/losses/losses.h"

#define SMALLEST_SHARE 1e-30F
/* A smaller class gets no heavier pixels than one of this share of the picture. */
#define SMALLEST_AREA 0.005F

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

VsValue *vs_class_weights(VsValue *truth)
{
    const VsShape shape = truth->shape;
    VsValue *areas = vs_sum_pixels(truth, 1.0F / (float)(shape.h * shape.w));
    VsValue *weights = vs_multiply(truth, vs_spread(vs_power(areas, -0.5F, SMALLEST_AREA), shape));
    VsValue *totals = vs_sum_channels(vs_sum_pixels(weights, (float)shape.n));

    return vs_multiply(weights, vs_spread(vs_power(totals, -1.0F, 1e-3F), shape));
}

VsValue *vs_weighted_entropy(VsValue *logits, VsValue *weights)
{
    VsValue *surprise = vs_subtract(vs_spread(vs_log_sum_exp(logits), logits->shape), logits);

    return vs_dot(surprise, weights);
}
