/* A row that holds one folder, or on request a file, which is chosen or dropped on it. */
#pragma once

#include <adwaita.h>

#define VS_TYPE_FOLDER_ROW (vs_folder_row_get_type())
G_DECLARE_FINAL_TYPE(VsFolderRow, vs_folder_row, VS, FOLDER_ROW, AdwActionRow)

/* The signal "changed" follows each change. A row whose property "optional" is set can be emptied
 * again, and one with "videos" also offers to choose a video. */

/* Makes it choose a file, or with `or_folders` either, and lets it be emptied. `hint` is static,
 * and shows while it is empty. */
void vs_folder_row_take_files(VsFolderRow *self, const char *hint, gboolean or_folders);
/* Lets it be emptied, with such a hint. */
void vs_folder_row_make_optional(VsFolderRow *self, const char *hint);
/* NULL while it is empty. */
const char *vs_folder_row_get_path(VsFolderRow *self);
void vs_folder_row_set_path(VsFolderRow *self, const char *path);
