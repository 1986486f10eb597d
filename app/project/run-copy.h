/* Copies parts of a run folder, which may be changing or half there, into a folder that is still
 * out of sight: finish with vs_file_settle(). What the source lacks is passed over. */
#pragma once

#include <glib.h>

gboolean vs_run_copy_file(const char *from, const char *to, const char *name, GError **error);
/* The files of the subfolder `name`, but for hidden ones and PNGs that are cut short. */
gboolean vs_run_copy_folder(const char *from, const char *to, const char *name, GError **error);
/* The whole rows of the curves, up to `steps`. */
gboolean vs_run_copy_curves(const char *from, const char *to, int steps, GError **error);
