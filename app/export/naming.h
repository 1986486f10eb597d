/* The names under which frames leave. Those of real frames say nothing of their source. */
#pragma once

#include "app/export/plan.h"

/* The project's own random text, made at first need. It keeps neutral names the same from one
 * export to the next, and keeps anyone without it from testing a guess. */
char *vs_export_secret(const char *project_folder, GError **error);

/* `secret` may be NULL if no item is real. */
void vs_export_name_items(VsExportPlan *plan, const char *secret);

/* Writes into the project which source each neutral name stands for, and returns that file. */
char *vs_export_write_key(const VsExportPlan *plan, const char *secret, const char *project_folder,
                          GError **error);
