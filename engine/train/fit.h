/* What to try when a step does not fit in the device's memory. */
#pragma once

#include "engine/backends/backend.h"
#include "engine/methods/settings.h"
#include "engine/train/data.h"

/* Such as "batch=2" or "size=384x192", or NULL if no picture is small enough. */
char *vs_settings_that_fit(VsBackend *backend, const VsSettings *settings,
                           const VsTrainingData *data);
