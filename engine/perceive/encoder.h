/* What a generator makes of a picture before it begins to decode it. */
#pragma once

#include "engine/perceive/observer.h"

/* A VsObservation of a generator's weights: the result of the first half of its residual blocks,
 * rounded up. Of a chain, it is the first stage's. */
VsValue *vs_observe_encoder(VsValue *picture, const VsTensorSet *model, GError **error);
