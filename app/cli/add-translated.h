/* `add --translated`. */
#pragma once

#include "app/cli/command.h"

/* Either of `folder` and `run` may be NULL, which is wrong usage. */
gboolean vs_add_translated(VsCall *call, const char *folder, const char *run, const char *direction,
                           GError **error);
