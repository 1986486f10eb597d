/* The options of `simulate` that only a lumen takes. */
#pragma once

#include "app/jobs/fly.h"

extern const GOptionEntry vs_fly_options[];

/* The name of the first that was given, which is "mesh" if that was; or NULL. */
const char *vs_fly_option_given(void);
/* Adds them to a request that has the common options. Fails as wrong usage. */
gboolean vs_fly_options_read(VsFlyRequest *request, GError **error);
