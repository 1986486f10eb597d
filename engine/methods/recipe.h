/* What a method writes one training step with, and what the trainer then needs to run it. */
#pragma once

#include "engine/graph/program.h"
#include "engine/methods/method.h"
#include "engine/methods/settings.h"
#include "engine/nets/discriminator.h"
#include "engine/nets/generator.h"

/* The output that is 1 if every update of the step was applied. */
#define VS_OUTPUT_APPLIED "applied"

/* What a step learns from, in [-1, 1] and in the back end's precision. */
typedef struct {
    VsValue *source, *target;
    VsValue *source_classes, *target_classes; /* a plane for each class, or both NULL */
} VsPictures;

struct VsRecipe {
    VsGraph *graph;
    const VsSettings *settings;
    VsPictures pictures;

    VsGenerator generator;   /* the network that translates */
    const char *model_block; /* the weights that it is saved with */
    GPtrArray *losses;       /* the names of those reported, which are also outputs */
    GArray *draws;
    VsValue *applied;
};

/* Adds the step of the settings' method to the pictures' graph. That and `settings` must outlive
 * the recipe. */
VsRecipe *vs_recipe_new(const VsSettings *settings, VsPictures pictures);
void vs_recipe_free(VsRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRecipe, vs_recipe_free)

/* Writes all that changes from step to step, but for the pictures, into the compiled graph. */
void vs_recipe_prepare(const VsRecipe *recipe, VsProgram *program, int step);

/* The networks that settings describe. */
VsGenerator vs_generator_of(const VsSettings *settings);
VsDiscriminator vs_discriminator_of(const VsSettings *settings);

/* The rest is for methods. */

/* `term` times the live setting `weight`. */
VsValue *vs_recipe_weigh(VsRecipe *recipe, const char *weight, VsValue *term);
/* Up to `count` different pixels of `map`, drawn anew in each step. */
VsValue *vs_recipe_positions(VsRecipe *recipe, const char *name, const VsValue *map, int count);
/* Shows `term` as a curve, and returns it. `name` is static, and has a title in vs_loss_title(). */
VsValue *vs_recipe_report(VsRecipe *recipe, const char *name, VsValue *term);
/* An Adam step from the blocks' gradients so far, at `rate_factor` times the scheduled rate. It is
 * left out if they or `loss` are not finite. */
void vs_recipe_update(VsRecipe *recipe, const char *const *blocks, VsValue *loss,
                      float rate_factor);

void vs_build_contrastive_step(VsRecipe *recipe);
