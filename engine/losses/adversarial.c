#include "engine/losses/losses.h"

VsValue *vs_least_squares(VsValue *scores, float target)
{
    return vs_mean(vs_square(vs_affine(vs_cast(scores, VS_F32), 1.0F, -target)));
}
