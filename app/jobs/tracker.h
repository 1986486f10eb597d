/* Scores the translations of a small fixed sample of frames. Only the direction comes from the run,
 * so the figures of different steps and runs can be compared. It is for one rank alone. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/project/project.h"
#include "app/project/run-monitor.h"

typedef struct VsTracker VsTracker;

/* Reads the frames, and the project's segmenter if it has a current one. `translator` only says at
 * which scale to keep them. The other arguments must outlive the result. */
VsTracker *vs_tracker_new(VsJob *job, VsEngine *engine, const char *project_folder,
                          VsProjectSnapshot *snapshot, VsDomainKind source,
                          const VsTranslator *translator, GError **error);
void vs_tracker_free(VsTracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTracker, vs_tracker_free)

/* As VsRunMonitor has them. */
const char *vs_tracker_note(const VsTracker *tracker);
const char *vs_tracker_yardstick(const VsTracker *tracker);

/* VsImage, at the model's scale. */
const GPtrArray *vs_tracker_sources(const VsTracker *tracker);
/* Fills the point's figures from a translation of each source. */
gboolean vs_tracker_score(const VsTracker *tracker, const GPtrArray *translations,
                          VsTrackedPoint *point, GError **error);
