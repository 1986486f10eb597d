/* The weighted sum that one optimiser lowers. Every term of every method passes through here. */
#pragma once

#include "engine/methods/recipe.h"

typedef struct {
    VsRecipe *recipe;
    const char *blocks[4]; /* that it trains, up to a NULL */
    VsValue *pending;      /* the sum that has not been sent back */
    VsValue *total;        /* and the sum that has */
} VsObjective;

#define VS_OBJECTIVE(its_recipe, ...)                                                              \
    ((VsObjective){.recipe = (its_recipe), .blocks = {__VA_ARGS__}})

/* Adds `term` times `share` and the live setting `weight`, and shows it unweighted as the curve
 * `name`. Either text may be NULL. `name` is static, and has a title in method.c. */
void vs_objective_add(VsObjective *objective, const char *name, const char *weight, float share,
                      VsValue *term);
/* Adds the terms that the run has on top of its method, such as +ss. Every method calls it
 * once, with the source's translation, on which the terms' pushes are also shown. */
void vs_objective_add_terms(VsObjective *objective, VsValue *translation);
/* Differentiates what has been added since. Gradients add up, so doing it early changes nothing but
 * frees those terms' activations. A pass that several terms share is best sent back once. */
void vs_objective_send_back(VsObjective *objective);
/* Sends back the rest, and makes an Adam step at `rate_factor` times the scheduled rate. That is
 * left out if the sum or a gradient is not finite. */
void vs_objective_update(VsObjective *objective, float rate_factor);

/* Adds one of `count` parts to a mean that starts as NULL. */
VsValue *vs_mean_with(VsValue *mean, VsValue *part, int count);
