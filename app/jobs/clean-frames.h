/* The frames without artifacts that the local stage of local-global learns to make. */
#pragma once

#include "app/jobs/train-setup.h"

/* Those in `folder`, with the ones from the project's test split left out. If that is NULL, the
 * project's pseudo-labels. None has a mask. */
VsDataset *vs_clean_frames(VsJob *job, VsEngine *engine, const VsOpenRun *run, const char *folder,
                           GError **error);
