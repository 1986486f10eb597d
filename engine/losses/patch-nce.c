/* PatchNCE, and the terms that other papers put in its place. */
#include "engine/losses/losses.h"

/* Far enough below any score to count for nothing in a softmax. */
#define LEFT_OUT (-1e4F)
#define SMALLEST_SHARE 1e-30F

static VsValue *likenesses(VsValue *rows, VsValue *columns)
{
    return vs_product(rows, FALSE, columns, TRUE);
}

static VsValue *own_likeness(VsValue *keys, VsValue *queries)
{
    return vs_sum_channels(vs_multiply(queries, keys));
}

VsValue *vs_patch_nce(VsValue *keys, VsValue *queries, float temperature)
{
    return vs_mean(vs_match_entropy(likenesses(queries, keys), temperature));
}

/* Minus the log of the share that `positive` has of `scores`. */
static VsValue *surprise(VsValue *positive, VsValue *scores, float temperature)
{
    const float sharpness = 1.0F / temperature;
    VsValue *margins = vs_subtract(scores, vs_spread(positive, scores->shape));

    return vs_mean(vs_log_sum_exp(vs_affine(margins, sharpness, 0.0F)));
}

VsValue *vs_nce_against(VsValue *keys, VsValue *queries, VsValue *negatives, float temperature)
{
    VsValue *positive = own_likeness(keys, queries);

    return surprise(positive, vs_join(positive, likenesses(queries, negatives)), temperature);
}

/* Added to a square of scores, it leaves out each row's own. */
static VsValue *without_diagonal(const VsValue *scores)
{
    VsValue *diagonal = vs_ramp(scores->graph, scores->shape, (VsShape){0, 0, 1, -1});

    return vs_affine(vs_rounds_to_zero(diagonal), LEFT_OUT, 0.0F);
}

VsValue *vs_nce_among(VsValue *keys, VsValue *queries, VsValue *rivals, float temperature)
{
    VsValue *positive = own_likeness(keys, queries);
    VsValue *scores = likenesses(queries, rivals);

    scores = vs_add(scores, without_diagonal(scores));
    return surprise(positive, vs_join(positive, scores), temperature);
}

VsValue *vs_three_way_nce(VsValue *a, VsValue *b, VsValue *others, float temperature)
{
    VsValue *scores = likenesses(a, b);

    scores = vs_join(scores, likenesses(a, others));
    scores = vs_join(scores, likenesses(b, others));
    return surprise(own_likeness(a, b), scores, temperature);
}

VsValue *vs_hard_negative_dce(VsValue *keys, VsValue *queries, VsValue *gamma, float temperature)
{
    VsValue *scores = likenesses(queries, keys);
    VsValue *without_own = without_diagonal(scores);
    VsValue *kinship = vs_add(likenesses(keys, keys), without_own);
    VsValue *closest = vs_spread(vs_nth_largest(kinship, 1), kinship->shape);
    VsValue *hardness = vs_exponential(vs_divide(vs_subtract(kinship, closest), gamma));

    scores = vs_add(vs_multiply(scores, vs_stop_gradient(hardness)), without_own);
    return surprise(own_likeness(keys, queries), scores, temperature);
}

/* The logarithm is of a ratio near 1, which keeps more digits than a difference of two would. */
static VsValue *divergence(VsValue *shares, VsValue *inverse_middle)
{
    return vs_dot(shares, vs_log(vs_multiply(shares, inverse_middle), SMALLEST_SHARE));
}

VsValue *vs_relation_divergence(VsValue *keys, VsValue *queries)
{
    VsValue *before = vs_softmax(likenesses(keys, keys), 1.0F);
    VsValue *after = vs_softmax(likenesses(queries, queries), 1.0F);
    VsValue *inverse_middle =
        vs_power(vs_affine(vs_add(before, after), 0.5F, 0.0F), -1.0F, SMALLEST_SHARE);
    VsValue *sum = divergence(before, inverse_middle);

    sum = vs_add(sum, divergence(after, inverse_middle));
    return vs_affine(sum, 0.5F / (float)keys->shape.n, 0.0F);
}
