/* `add --run-folder`. */
#pragma once

#include "app/cli/command.h"

/* `name` may be NULL. */
gboolean vs_add_run(VsCall *call, const char *folder, const char *name, GError **error);
