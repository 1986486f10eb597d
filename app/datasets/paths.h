/* Arithmetic on paths. */
#pragma once

#include <glib.h>

/* Absolute, with the links above it resolved. Its own name stays, since names carry meaning. */
char *vs_path_absolute(const char *path);
/* Absolute with every link resolved, as far as it exists: equal for two ways to one place. */
char *vs_path_real(const char *path);
/* Whether `path` is `folder` or lies below it. Both are absolute. */
gboolean vs_path_is_within(const char *path, const char *folder);
/* Whether two absolute paths lie directly in one folder. */
gboolean vs_paths_share_folder(const char *first, const char *second);
/* The way from `folder` to `path`, both absolute. g_canonicalize_filename() undoes it. */
char *vs_path_relative(const char *path, const char *folder);
/* Shortens `folder` in place until `path` lies within it. */
void vs_path_widen(char *folder, const char *path);
/* Where something is now that lay at `was`, and at `way` from a project that may have moved since,
 * with it or without. */
char *vs_path_after_move(const char *was, const char *way, const char *project_folder);
/* The last part of an absolute `path`. */
const char *vs_path_name(const char *path);
/* That part without its extension. */
char *vs_path_stem(const char *path);
