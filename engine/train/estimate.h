/* How long training would take here, without running it. */
#pragma once

#include "engine/backends/device.h"
#include "engine/methods/settings.h"

/* Times the generator on a small picture, for about a second, and scales that by the arithmetic in
 * a step. */
gboolean vs_estimate_step_seconds(VsBackend *backend, const VsSettings *settings, double *seconds,
                                  GError **error);
