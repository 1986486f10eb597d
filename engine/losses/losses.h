/* The loss terms, a file for each family. A loss is an f32 scalar. */
#pragma once

#include "engine/ops/ops.h"

/* adversarial.c */
/* The mean squared distance of a discriminator's scores from `target`: 1 for real, 0 for fake. */
VsValue *vs_least_squares(VsValue *scores, float target);

/* distance.c */
/* The mean absolute difference. */
VsValue *vs_absolute_error(VsValue *a, VsValue *b);
/* That between each picture and the next, as [n - 1, 1, 1, 1]. A single picture's halves stand for
 * two. */
VsValue *vs_neighbour_distances(VsValue *pictures);
/* The mean distance that rows have moved. */
VsValue *vs_embedding_drift(VsValue *before, VsValue *after);

/* patch-nce.c. Operands are matrices of unit rows, and a query belongs to the key in its row. */
/* How badly the queries tell their own key from the other keys. */
VsValue *vs_patch_nce(VsValue *keys, VsValue *queries, float temperature);
/* The same, from the given `negatives`. */
VsValue *vs_nce_against(VsValue *keys, VsValue *queries, VsValue *negatives, float temperature);
/* The same, from the `rivals` in all other rows. */
VsValue *vs_nce_among(VsValue *keys, VsValue *queries, VsValue *rivals, float temperature);
/* How badly a row of `a` and the same row of `b` stand out among that row of `a` with the rest of
 * `b`, and either with `others`. */
VsValue *vs_three_way_nce(VsValue *a, VsValue *b, VsValue *others, float temperature);
/* PatchNCE without the own key among the rivals, and with more weight on rivals that resemble it.
 * The smaller the scalar `gamma`, the more. */
VsValue *vs_hard_negative_dce(VsValue *keys, VsValue *queries, VsValue *gamma, float temperature);
/* How differently the queries and the keys resemble each other: the Jensen-Shannon divergence,
 * summed over an image's rows. */
VsValue *vs_relation_divergence(VsValue *keys, VsValue *queries);

/* self-similarity.c */
/* A row for each position, which maps how much it resembles the `window` around it. */
VsValue *vs_self_similarity(VsValue *features, VsValue *positions, int window);
/* Such rows, scaled to a length of 1. */
VsValue *vs_unit_maps(VsValue *maps);
/* How much they disagree where the output's are in their top quarter. */
VsValue *vs_similarity_mismatch(VsValue *input_maps, VsValue *output_maps);

/* structure-consistency.c */
/* Low where the values of one picture tell much about the other's. Both are in [-1, 1], and their
 * sides are multiples of 4. */
VsValue *vs_structure_consistency(VsValue *a, VsValue *b);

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
/* A weight for each pixel and class of `truth`. A class weighs as the root of its area, so that
 * small ones count, and the weights of each labelled picture add up to 1 over the batch size. */
VsValue *vs_class_weights(VsValue *truth);
/* The cross-entropy of f32 `logits`, summed with those weights. */
VsValue *vs_weighted_entropy(VsValue *logits, VsValue *weights);
