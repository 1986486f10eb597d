/* A run's model as it was at an earlier step. */
#pragma once

#include "engine/base/tensor-set.h"

/* Gives `model` the generator's weights in `checkpoint`, which is of the same run. Fails with
 * VS_ERROR_BAD_INPUT if it is not. */
gboolean vs_model_rewind(VsTensorSet *model, const VsTensorSet *checkpoint, GError **error);
