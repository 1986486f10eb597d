/* A run's model from a checkpoint alone. */
#pragma once

#include "engine/base/tensor-set.h"
#include "engine/methods/settings.h"

/* What vs_trainer_model() gave at that checkpoint. It computes nothing, and runs on any thread. */
VsTensorSet *vs_model_extract(const VsSettings *settings, const VsTensorSet *checkpoint,
                              GError **error);
