/* A folder that is filled out of sight and then appears whole. */
#pragma once

#include <glib.h>

typedef struct VsStaging VsStaging;

/* Fails with VS_ERROR_BAD_INPUT if `path` holds anything, or another process is making it. What a
 * killed process left on the way to the same target is cleared away. */
VsStaging *vs_staging_new(const char *path, GError **error);
/* Removes whatever was not published. */
void vs_staging_free(VsStaging *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsStaging, vs_staging_free)

/* Where to write. */
const char *vs_staging_folder(const VsStaging *staging);
/* A new target appears in one step. One that was there, empty, may be a mount point or someone's
 * working folder, so it stays and gets the entries one by one, ending with the one named `last`. */
gboolean vs_staging_publish(VsStaging *staging, const char *last, GError **error);

/* The names in a folder, in natural order; none if it cannot be read. */
GStrv vs_folder_names(const char *folder);
/* Text that differs once the file or folder has been changed, replaced or removed. */
char *vs_path_stamp(const char *path);
