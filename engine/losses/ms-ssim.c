/* MS-SSIM in the two forms that this field trains with. The lab form shifts each factor into
 * [0, 1], weighs the last scale four times and shrinks its window, so it suits small pictures and
 * keeps a gradient for a negative one. The standard form is that of Wang et al. */
#include "engine/losses/losses.h"

enum { SCALES = 5 };

#define LAB_FLOOR 1e-6F

static VsValue *lab_factor(VsValue *a, VsValue *b, float weight, gboolean last)
{
    const int window = MIN(VS_SSIM_WINDOW, MIN(a->shape.h, a->shape.w));
    VsValue *mean = vs_mean(vs_ssim_map(a, b, window, 2.0F, last));

    return vs_power(vs_affine(mean, 0.5F, 0.5F), last ? 4.0F * weight : weight, LAB_FLOOR);
}

static VsValue *standard_factor(VsValue *a, VsValue *b, float weight, gboolean last)
{
    VsValue *map = vs_ssim_map(a, b, VS_SSIM_WINDOW, 1.0F, last);

    return vs_power(vs_sum_pixels(map, 1.0F / (float)(map->shape.h * map->shape.w)), weight, 0.0F);
}

VsValue *vs_ms_ssim(VsValue *a, VsValue *b, VsSsimForm form)
{
    static const float weights[SCALES] = {0.0448F, 0.2856F, 0.3001F, 0.2363F, 0.1333F};
    const gboolean standard = form == VS_SSIM_STANDARD;
    VsValue *product = NULL;

    if (standard) {
        a = vs_affine(a, 0.5F, 0.5F);
        b = vs_affine(b, 0.5F, 0.5F);
    }
    for (int scale = 0; scale < SCALES; scale++) {
        if (scale > 0) {
            a = vs_pool(a, standard);
            b = vs_pool(b, standard);
        }

        VsValue *factor =
            (standard ? standard_factor : lab_factor)(a, b, weights[scale], scale == SCALES - 1);

        product = product ? vs_multiply(product, factor) : factor;
    }
    return vs_mean(product);
}
