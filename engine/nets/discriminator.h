/* The PatchGAN discriminator, which scores each 70x70 patch of a picture. */
#pragma once

#include "engine/ops/ops.h"

typedef struct {
    const char *block; /* of the store */
    int width;
    gboolean blur_down; /* antialiased, or else by strided convolutions */
    gboolean spectral;  /* spectral norm in place of instance norm */
    float gain;         /* of the first weights, without spectral norm */
} VsDiscriminator;

VsValue *vs_discriminate(const VsDiscriminator *discriminator, VsValue *x);
