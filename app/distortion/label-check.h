/* What the project's segmenter makes of many translations of the same few frames. It is calibrated
 * on real frames alone, and asks no other rank to take part. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/project/project.h"

typedef struct VsLabelCheck VsLabelCheck;

typedef struct {
    double distorted_area; /* the share of labelled pixels where the segmenter's signal alarms */
    double pixel_accuracy, class_accuracy, miou;
} VsLabelScores;

/* For a job's thread. `frames` holds VsFrame. It trains and fetches nothing: without a current
 * segmenter or masks it fails, and says what is missing. */
VsLabelCheck *vs_label_check_new(VsJob *job, VsEngine *engine, const char *project_folder,
                                 VsProjectSnapshot *snapshot, const GPtrArray *frames,
                                 GError **error);
void vs_label_check_free(VsLabelCheck *check);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsLabelCheck, vs_label_check_free)

/* Adds all that the scores depend on, but for the translations. */
void vs_label_check_identify(const VsLabelCheck *check, GChecksum *checksum);
/* `translations` has a VsImage of any size for each frame. */
gboolean vs_label_check_run(const VsLabelCheck *check, const GPtrArray *translations,
                            VsLabelScores *scores, GError **error);
