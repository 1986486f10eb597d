#include "engine/splat/losses.h"

#include "engine/losses/losses.h"

/* Each channel as a grey image. */
static VsValue *channels_apart(VsValue *picture)
{
    const VsShape of = picture->shape;
    VsValue *planes = vs_transpose(vs_reshape(picture, (VsShape){1, of.h * of.w, of.c, 1}));

    return vs_reshape(planes, (VsShape){of.c, of.h, of.w, 1});
}

VsValue *vs_fitting_loss(VsValue *render, VsValue *frame)
{
    VsValue *first = channels_apart(render);
    VsValue *ssim = vs_mean(vs_ssim_map(first, channels_apart(frame), VS_SSIM_WINDOW, 1.0F, TRUE));
    VsValue *of_structure = vs_affine(ssim, -0.2F, 0.2F);

    return vs_add(vs_affine(vs_absolute_error(render, frame), 0.8F, 0.0F), of_structure);
}

VsValue *vs_content_loss(VsValue *a, VsValue *b)
{
    VsValue *first = vs_cast(a, VS_F32);

    return vs_mean(vs_square(vs_subtract(first, vs_cast(b, VS_F32))));
}

typedef struct {
    VsValue *mean, *centred, *deviation;
} Statistics;

static Statistics statistics_of(VsValue *features)
{
    const float pixels = (float)(features->shape.h * features->shape.w);
    VsValue *x = vs_cast(features, VS_F32);
    VsValue *mean = vs_sum_pixels(x, 1.0F / pixels);
    VsValue *centred = vs_add(x, vs_spread(vs_affine(mean, -1.0F, 0.0F), x->shape));
    VsValue *variance = vs_sum_pixels(vs_square(centred), 1.0F / (pixels - 1.0F));

    /* A dead channel has no variance, and there the root has no slope. */
    return (Statistics){mean, centred, vs_power(variance, 0.5F, 1e-12F)};
}

VsValue *vs_pattern_loss(VsValue *a, VsValue *b)
{
    const Statistics first = statistics_of(a);

    return vs_content_loss(first.centred, statistics_of(b).centred);
}

VsValue *vs_style_loss(VsValue *a, VsValue *b)
{
    const Statistics first = statistics_of(a);
    const Statistics second = statistics_of(b);
    VsValue *of_means = vs_content_loss(first.mean, second.mean);

    return vs_add(of_means, vs_content_loss(first.deviation, second.deviation));
}
