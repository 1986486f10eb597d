/* What a method writes one training step with, and what the trainer then needs to run it. */
#pragma once

#include "engine/base/random.h"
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
    /* Only for +mask. Unlike those above, these planes are there even if the other frame has no
     * mask. The lesson is a real frame that has one: the target itself if all do, and NULL if none
     * does. */
    VsValue *source_labels, *lesson, *lesson_labels;
    VsValue *clean; /* a real frame without artifacts, if vs_settings_need_clean_frames() */
} VsPictures;

/* Takes a term of the generator's loss, as weighted. `name` and `weight` may be NULL. */
typedef void (*VsTermTaker)(VsRecipe *recipe, const char *name, const char *weight, VsValue *term);

struct VsRecipe {
    VsGraph *graph;
    const VsSettings *settings;
    VsPictures pictures;

    VsGenerator generator;   /* the network that translates */
    const char *model_block; /* the weights that it is saved with */
    GPtrArray *losses;       /* the names of those reported, which are also outputs */
    GArray *feeds;
    GHashTable *features; /* what features.c has computed of each picture */
    VsValue *applied;
    VsValue *translation; /* of the source */

    VsTermTaker take_term; /* these two are set only in a rehearsal */
    gpointer taker_data;
};

/* Adds the step of the settings' method to the pictures' graph. That and `settings` must outlive
 * the recipe. */
VsRecipe *vs_recipe_new(const VsSettings *settings, VsPictures pictures);
void vs_recipe_free(VsRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRecipe, vs_recipe_free)

/* The same with a step that is not in the table, for a method with those settings. */
VsRecipe *vs_recipe_new_with(const VsSettings *settings, VsPictures pictures,
                             void (*build_step)(VsRecipe *recipe));

/* A step that learns nothing and reports nothing: it hands the generator's terms to `take_term`.
 * The pictures' graph must be a rehearsal. */
VsRecipe *vs_recipe_new_rehearsal(const VsSettings *settings, VsPictures pictures,
                                  VsTermTaker take_term, gpointer taker_data);

/* Writes all that changes from step to step, but for the pictures, into the compiled graph. */
void vs_recipe_prepare(const VsRecipe *recipe, VsProgram *program, int step);

/* The networks that settings describe. */
VsGenerator vs_generator_of(const VsSettings *settings);
VsDiscriminator vs_discriminator_of(const VsSettings *settings);

/* The rest is for methods: inputs that change from step to step. Asking for a name again gives the
 * same input. All ranks of a team get the same values. */

typedef struct {
    int step;        /* counted from 0 */
    double progress; /* the share of the run's steps that are done */
    VsRandom random; /* this input's own, for this step */
    VsShape shape;
    int parameter;
} VsFeeding;

/* Writes an input's `values`, from nothing but `feeding`. */
typedef void (*VsFeed)(VsFeeding *feeding, void *values);

VsValue *vs_recipe_feed(VsRecipe *recipe, const char *name, VsShape shape, VsType type, VsFeed feed,
                        int parameter);
/* The value of a live setting, and the learning rate as scheduled. */
VsValue *vs_recipe_live(VsRecipe *recipe, const char *setting);
VsValue *vs_recipe_rate(VsRecipe *recipe);
/* Up to `count` different pixels of `map`. */
VsValue *vs_recipe_positions(VsRecipe *recipe, const char *name, const VsValue *map, int count);
/* `count` channels, of which a random one is 1 and the others are 0. */
VsValue *vs_recipe_choice(VsRecipe *recipe, const char *name, int count);
/* As vs_normal_noise(), which gives each rank its own. */
VsValue *vs_recipe_noise(VsRecipe *recipe, const char *name, VsShape shape);
