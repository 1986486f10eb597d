/* What a replay needs of a run, and compares itself with. */
#pragma once

#include <glib.h>

/* Writes config.json, changes.json, status.json and the curves into a folder that is out of sight,
 * as of the last step that the run has saved. They name no path. */
gboolean vs_run_copy_record(const char *from, const char *to, GError **error);
