/* Seeded random weights in place of the published ones, so that tests need no network. */
#pragma once

#include "engine/base/tensor-set.h"

/* For "resnet18", "resnet34", "resnet50", "vgg16", "vgg19" or "dinov2-small". */
VsTensorSet *vs_test_random_weights(const char *name);
/* Until the test ends, this process and those that it starts find no weights on the machine, and
 * have no network. Returns the empty folder that VERISIM_WEIGHTS then names. */
const char *vs_test_hide_weights(void);
/* The same, but for a stand-in of that name. A test may ask for several. */
void vs_test_stand_in(const char *name);
