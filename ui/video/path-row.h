/* A row that holds one file or folder, which is chosen or dropped on it. */
#pragma once

#include <adwaita.h>

#define VS_TYPE_PATH_ROW (vs_path_row_get_type())
G_DECLARE_FINAL_TYPE(VsPathRow, vs_path_row, VS, PATH_ROW, AdwActionRow)

/* The signal "changed" follows each change. */

/* `hint` is static, and shows while the row is empty. */
void vs_path_row_set_up(VsPathRow *self, const char *hint, gboolean takes_folders);
/* NULL while it is empty. */
const char *vs_path_row_get_path(VsPathRow *self);
void vs_path_row_set_path(VsPathRow *self, const char *path);
