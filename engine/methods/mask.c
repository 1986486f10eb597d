/* +mask and +texture: two light heads on frozen, pretrained features, which learn first in each
 * step. One names the class of each place, and the other tells real places from translated ones. */
#include "engine/losses/losses.h"
#include "engine/methods/features.h"
#include "engine/methods/objective.h"
#include "engine/methods/recipes.h"
#include "engine/nets/dense-head.h"

#define LABEL_HEAD "M"
#define TEXTURE_HEAD "T"
#define LABEL_RATE 3.0F
#define TEXTURE_RATE 2.0F

/* A class counts as taught for some thousand steps after a lesson had it. */
#define TAUGHT_DECAY 0.999F
#define TAUGHT_FROM 1e-6F

static VsValue *look(const VsRecipe *recipe, VsDenseHead head, VsValue *picture)
{
    const VsFeatures features = vs_structure_features(recipe, picture);

    return vs_dense_head(&head, features.maps, features.count);
}

/* At a quarter of their size, as the heads' scores are. */
static VsValue *weights_of(VsValue *labels)
{
    return vs_class_weights(vs_pool(vs_pool(vs_cast(labels, VS_F32), FALSE), FALSE));
}

static VsValue *label_loss(const VsRecipe *recipe, VsValue *picture, VsValue *weights)
{
    const VsDenseHead head = {LABEL_HEAD, weights->shape.c, FALSE};

    return vs_weighted_entropy(look(recipe, head, picture), weights);
}

/* 1 for each class that the lessons have shown. Pushing toward any other would only paint noise. */
static VsValue *taught_classes(VsRecipe *recipe, VsValue *weights)
{
    const VsShape shape = weights->shape;
    const VsStateSpec spec = {.shape = {1, 1, 1, shape.c}};
    VsValue *all = vs_reshape(weights, (VsShape){1, shape.n * shape.h, shape.w, shape.c});

    vs_blend_into(vs_graph_state(recipe->graph, "lessons.shares", spec),
                  vs_team_mean(vs_sum_pixels(all, 1.0F)), vs_constant(recipe->graph, TAUGHT_DECAY));
    return vs_is_not_negative(
        vs_affine(vs_graph_state(recipe->graph, "lessons.shares", spec), 1.0F, -TAUGHT_FROM));
}

/* The head never learns from translations, which could then hide their labels in the pixels. */
VsValue *vs_build_mask(VsRecipe *recipe, VsValue *source, VsValue *translation)
{
    const VsPictures *pictures = &recipe->pictures;
    VsValue *wanted = weights_of(pictures->source_labels);
    VsValue *lesson = pictures->lesson ? weights_of(pictures->lesson_labels) : wanted;
    VsObjective objective = VS_OBJECTIVE(recipe, LABEL_HEAD);

    vs_objective_add(&objective, "mask_head", NULL, 1.0F,
                     label_loss(recipe, pictures->lesson ? pictures->lesson : source, lesson));
    vs_objective_update(&objective, LABEL_RATE);
    return label_loss(
        recipe, translation,
        vs_multiply(wanted, vs_spread(taught_classes(recipe, lesson), wanted->shape)));
}

/* The first score is for any place. With real labels there is one more for each class, which
 * compares `labelled` places of that class alone. */
static VsValue *texture_loss(const VsRecipe *recipe, VsValue *picture, VsValue *labelled,
                             VsValue *labels, float target)
{
    const int classes = recipe->pictures.lesson ? labels->shape.c : 0;
    const VsDenseHead head = {TEXTURE_HEAD, 1 + classes, TRUE};
    VsValue *scores = look(recipe, head, picture);

    if (classes == 0)
        return vs_least_squares(scores, target);

    VsValue *by_class =
        vs_channels(labelled == picture ? scores : look(recipe, head, labelled), 1, classes);
    VsValue *own = vs_dot(vs_square(vs_affine(by_class, 1.0F, -target)), weights_of(labels));

    return vs_mean_with(vs_mean_with(NULL, vs_least_squares(vs_channels(scores, 0, 1), target), 2),
                        own, 2);
}

VsValue *vs_build_texture(VsRecipe *recipe, G_GNUC_UNUSED VsValue *source, VsValue *translation)
{
    const VsPictures *pictures = &recipe->pictures;
    VsObjective objective = VS_OBJECTIVE(recipe, TEXTURE_HEAD);

    vs_objective_add(
        &objective, "d_real_texture", NULL, 0.5F,
        texture_loss(recipe, pictures->target, pictures->lesson, pictures->lesson_labels, 1.0F));
    vs_objective_add(&objective, "d_fake_texture", NULL, 0.5F,
                     texture_loss(recipe, translation, translation, pictures->source_labels, 0.0F));
    vs_objective_update(&objective, TEXTURE_RATE);
    return texture_loss(recipe, translation, translation, pictures->source_labels, 1.0F);
}
