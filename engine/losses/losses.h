/* The loss terms, a file each. All give an f32 scalar. */
#pragma once

#include "engine/ops/ops.h"

/* adversarial.c */
/* The mean squared distance of a discriminator's scores from `target`: 1 for real, 0 for fake. */
VsValue *vs_least_squares(VsValue *scores, float target);

/* patch-nce.c */
typedef struct {
    const char *block; /* of the store, for the heads */
    int width;         /* of the heads */
    float gain;        /* of their first weights */
    float temperature;
} VsPatchNce;

/* How badly the `queries` at `positions` tell the `keys` at the same place from the other keys,
 * seen through head number `head`. No gradient passes through the keys. */
VsValue *vs_patch_nce(const VsPatchNce *nce, int head, VsValue *keys, VsValue *queries,
                      VsValue *positions);

/* ms-ssim.c */
typedef enum { VS_SSIM_LAB, VS_SSIM_STANDARD } VsSsimForm;

/* The shortest side that each form takes. */
enum { VS_SSIM_LAB_MIN_SIDE = 32, VS_SSIM_STANDARD_MIN_SIDE = 161 };

/* The multi-scale similarity of two grey f32 pictures in [-1, 1]: 1 if they are equal. */
VsValue *vs_ms_ssim(VsValue *a, VsValue *b, VsSsimForm form);

/* segmentation.c. `shares` is a softmax over the classes. `truth` has the share of each class, and
 * is all zero at a pixel that has no label. */
/* The mean over the labelled pixels. */
VsValue *vs_cross_entropy(VsValue *shares, VsValue *truth);
/* One minus the classes' mean soft Dice over the batch. `labelled` is as vs_decode_labelled(). */
VsValue *vs_dice_loss(VsValue *shares, VsValue *truth, VsValue *labelled);
