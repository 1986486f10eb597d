/* What the engine's tests share. Each helper asserts that it succeeds. */
#pragma once

#include "engine/methods/recipe.h"
#include "engine/train/trainer.h"

VsBackend *vs_test_open(const char *device, const char *precision, const VsTeam *team);
/* On the device that VERISIM_TEST_DEVICE names, by default the CPU. */
VsBackend *vs_test_backend(const char *precision);
VsProgram *vs_test_compile(const VsGraph *graph);
void vs_test_run(VsProgram *program);

/* Normal noise of the given spread. */
void vs_test_fill(float *values, gsize count, float spread, guint64 seed);
/* The length of the difference over the length of `expected`. */
double vs_test_relative_error(const float *actual, const float *expected, gsize count);
double vs_test_largest_error(const float *actual, const float *expected, gsize count);
int vs_test_largest_level_error(const VsImage *actual, const VsImage *expected);

/* `changes` is such as "size=32x32 batch=2". */
VsSettings *vs_test_settings(const char *method, const char *preset, const char *changes);
/* A smooth picture with a bright disc, different for each seed. */
VsImage *vs_test_picture(VsSize size, guint seed);
/* Five source frames of several sizes and three redder target frames, with two classes. */
VsTrainingData vs_test_data(void);
VsTrainer *vs_test_trainer(VsBackend *backend, const VsSettings *settings,
                           const VsTrainingData *data);
/* Returns the last step's result. */
VsStepResult vs_test_train(VsTrainer *trainer, int steps);
void vs_test_assert_same_state(VsTrainer *a, VsTrainer *b);

/* A step whose pictures are the f32 inputs "source" and "target". */
VsRecipe *vs_test_recipe(VsGraph *graph, const VsSettings *settings);
