/* The file in which users edit classes: a table, or JSON as in a classes.json. docs/projects.md
 * describes it. */
#pragma once

#include "app/project/edit.h"

/* Its VsClassRules. Fails with VS_ERROR_BAD_INPUT. */
GArray *vs_class_file_read(const char *path, GError **error);
/* The classes as they are, as CSV that changes nothing until it is edited. */
gboolean vs_class_file_write(const VsProjectSnapshot *snapshot, const char *path, GError **error);

/* Reads a value as it is written in such a file: "7", or "#ff8000" for a colour. */
gboolean vs_class_value_parse(const char *text, int *value);
/* Its values in the masks, such as "5" or "5+6". */
char *vs_class_values_text(const VsDomainClass *class);
/* Whether it is one short line with a word in it. */
gboolean vs_class_name_is_fit(const char *name);
