/* A run's checkpoints/: as many as a budget allows, each with a checksum. */
#pragma once

#include "engine/base/tensor-set.h"

char *vs_checkpoint_path(const char *run_folder, int step);
/* As int, rising. */
GArray *vs_checkpoint_steps(const char *run_folder);
/* Fails with VS_ERROR_BAD_INPUT unless that one is whole. */
VsTensorSet *vs_checkpoint_read_step(const char *run_folder, int step, GError **error);

/* Adds a checksum to `state`, and writes it. */
gboolean vs_checkpoint_write(const char *run_folder, VsTensorSet *state, int step, GError **error);
/* Removes the most crowded until the rest take at most `budget` bytes. The newest two and that of
 * `best_step` stay in any case. */
gboolean vs_checkpoints_thin(const char *run_folder, guint64 budget, int best_step, GError **error);

typedef struct {
    VsTensorSet *state; /* NULL, at step 0, if no checkpoint is whole */
    int step;
    GPtrArray *damage; /* a sentence for each newer one that was passed over */
} VsCheckpoint;

/* The newest that is whole. */
VsCheckpoint *vs_checkpoint_read(const char *run_folder, GError **error);
void vs_checkpoint_free(VsCheckpoint *checkpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCheckpoint, vs_checkpoint_free)

/* Empty if it has no state. */
const char *vs_checkpoint_checksum(const VsCheckpoint *checkpoint);

/* Renames the damaged ones after `step`, so that they never count as newest again. */
gboolean vs_checkpoints_set_aside(const char *run_folder, int step, GError **error);
