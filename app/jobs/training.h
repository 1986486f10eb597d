/* A trainer on the engine, joined to the run folder that records it. Every call waits. In a
 * team all ranks make the same calls, and only rank 0's reach the folder. */
#pragma once

#include "app/jobs/train-setup.h"

typedef struct VsTraining VsTraining;

/* Builds the trainer from the run's checkpoint, and only then brings the folder back to that step.
 * The arguments must outlive the result. */
VsTraining *vs_training_new(VsJob *job, VsEngine *engine, VsOpenRun *run, GError **error);
void vs_training_free(VsTraining *training);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTraining, vs_training_free)

int vs_training_steps_done(const VsTraining *training);
/* Whether the run goes on with the bits that it would have had without a stop. */
gboolean vs_training_is_exact(const VsTraining *training);

/* Does one step, with the previews and checkpoints that are due, and then makes the changes that
 * an earlier attempt recorded for the next. */
gboolean vs_training_step(VsTraining *training, GError **error);
/* Makes and records a live change. One that the trainer refuses becomes a note. */
gboolean vs_training_change(VsTraining *training, const char *name, const char *text,
                            GError **error);
/* Saves the model and a checkpoint, and records the state. */
gboolean vs_training_save(VsTraining *training, VsRunState state, GError **error);
/* The same for the checkpoint and the model alone. At least one step must be done. */
gboolean vs_training_checkpoint(VsTraining *training, GError **error);
/* The build, device, precision, threads and ranks, as a checkpoint names them; or NULL. */
char *vs_training_engine(VsTraining *training);
/* Keeps what can be kept after `cause` has ended training. */
void vs_training_abandon(VsTraining *training, const GError *cause);
