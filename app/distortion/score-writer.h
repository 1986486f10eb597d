/* Gathers a run's scores out of sight, and then puts them in the place of the old in one step. */
#pragma once

#include "app/distortion/scores.h"

typedef struct VsScoreWriter VsScoreWriter;

/* Fails while another job scores the run. */
VsScoreWriter *vs_score_writer_new(const char *project_folder, const char *run, GError **error);
/* Removes what was not published. */
void vs_score_writer_free(VsScoreWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsScoreWriter, vs_score_writer_free)

/* Several threads may call these two at once. */
gboolean vs_score_writer_add(VsScoreWriter *writer, const VsFrame *frame,
                             const VsDistortion *distortion, GError **error);
void vs_score_writer_add_failure(VsScoreWriter *writer, const VsFrame *frame, const char *failure);

/* `signals` are those that every frame has, as for vs_maps_decode(). */
gboolean vs_score_writer_publish(VsScoreWriter *writer, const VsBasis *basis, guint signals,
                                 GError **error);
