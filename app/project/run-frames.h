/* frames.json: the frames that a run learns from. They are fixed when it is made, so that nothing
 * done to the project afterwards changes what a resume sees. */
#pragma once

#include "app/project/run.h"

typedef struct VsRunFrames VsRunFrames;

/* Records the frames of the train split that are not blank. Fails if a domain has none. `clean`
 * is the third domain of local-global, or NULL. */
gboolean vs_run_frames_write(const char *run_folder, const char *project_folder,
                             const VsProjectSnapshot *snapshot, const VsDataset *clean,
                             GError **error);
/* How many classes of the renders such a run tells apart. Those of one match count as one. */
int vs_run_frames_source_classes(const VsProjectSnapshot *snapshot);
/* Fails if a file is gone. */
VsRunFrames *vs_run_frames_read(const char *run_folder, const char *project_folder,
                                const VsProjectSnapshot *snapshot, GError **error);
/* The same for a caller that reads none of those files, which may be gone. */
VsRunFrames *vs_run_frames_list(const char *run_folder, const char *project_folder,
                                const VsProjectSnapshot *snapshot, GError **error);
void vs_run_frames_free(VsRunFrames *frames);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRunFrames, vs_run_frames_free)

/* The snapshot's own VsFrame that are among them, in whichever split they are now. One that the
 * project no longer uses where it was is known by its pixels. */
GPtrArray *vs_run_frames_present(const VsRunFrames *frames, const VsProjectSnapshot *snapshot,
                                 VsDomainKind domain);
/* Fails if the project has since moved one of them into its test split. */
gboolean vs_run_frames_check_splits(const VsRunFrames *frames, const VsProjectSnapshot *snapshot,
                                    GError **error);

/* VsFrame. */
GPtrArray *vs_run_frames_of(const VsRunFrames *frames, VsDomainKind domain);
/* Those without artifacts, which only local-global has. */
GPtrArray *vs_run_frames_clean(const VsRunFrames *frames);
/* A file whose size is no longer the one recorded, or NULL. */
const char *vs_run_frames_changed(const VsRunFrames *frames);
/* The domain that a run with those settings translates. */
VsDomainKind vs_source_domain(const VsSettings *settings);
/* What a trainer needs. `frames` must outlive it. */
VsTrainingData vs_run_frames_training_data(VsRunFrames *frames, const VsSettings *settings);
