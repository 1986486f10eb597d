/* Trains one method, a step at a time. A step depends only on the state, the settings, the data and
 * its own number, so a restored trainer goes on with the same bits. */
#pragma once

#include "engine/backends/device.h"
#include "engine/base/tensor-set.h"
#include "engine/methods/method.h"
#include "engine/methods/settings.h"
#include "engine/train/data.h"
#include "engine/translate/translator.h"

enum { VS_MAX_LOSSES = 24 };

typedef struct {
    int count;
    const char *names[VS_MAX_LOSSES]; /* static, and the same in every step of a run */
    float values[VS_MAX_LOSSES];      /* before weighting */
    gboolean skipped;                 /* something was not finite, and its update was left out */
} VsStepResult;

typedef struct VsTrainer VsTrainer;

/* Copies `settings` and `data`; the back end and the domains' own data must outlive the trainer.
 * Too little memory is found here, before the first step, and the message says what would fit.
 * With a team, every rank makes the same steps and changes, and holds the same state after them. */
VsTrainer *vs_trainer_new(VsBackend *backend, const VsSettings *settings,
                          const VsTrainingData *data, GError **error);
void vs_trainer_free(VsTrainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTrainer, vs_trainer_free)

/* Where vs_settings_feature_network() names weights, a new trainer needs them before its first
 * step. A restored one does not, since a checkpoint holds the layers that are used. */
gboolean vs_trainer_load_features(VsTrainer *trainer, const VsTensorSet *weights, GError **error);

/* After any failure but VS_ERROR_DEVICE the state is still whole and finite, and may be saved. When
 * updates keep being skipped, fails with VS_ERROR_DIVERGED and names the loss. */
gboolean vs_trainer_step(VsTrainer *trainer, VsStepResult *result, GError **error);
int vs_trainer_steps_done(const VsTrainer *trainer);

/* Changes a live setting from the next step on. */
gboolean vs_trainer_change(VsTrainer *trainer, const char *name, const char *text, GError **error);

/* All state and the step count. Settings are not part of it: the run keeps those. */
VsTensorSet *vs_trainer_checkpoint(VsTrainer *trainer, GError **error);
/* Goes on from a checkpoint. `exact` says whether it was made with the same build, device,
 * precision and thread count, and so gives the bits of a run that never stopped. */
gboolean vs_trainer_restore(VsTrainer *trainer, const VsTensorSet *checkpoint, gboolean *exact,
                            GError **error);

/* The generator alone under PyTorch's key names, with its architecture and scale as metadata: what
 * model.safetensors holds and vs_translator_new() takes. */
VsTensorSet *vs_trainer_model(VsTrainer *trainer, GError **error);
/* Translates with the model as it is at each call, without a copy of it, and changes nothing in the
 * training. Free it before the trainer. */
VsTranslator *vs_trainer_translator(VsTrainer *trainer);
