/* A run's model as it was at one of its checkpoints. */
#pragma once

#include "app/project/run-record.h"

/* Writes it to `path`, with the settings that the step was trained under. */
gboolean vs_run_extract_model(const VsRunRecord *record, const char *run_folder, int step,
                              const char *path, GError **error);
