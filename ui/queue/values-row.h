/* A setting and the values that a sweep gives it. The signal "edited" follows each change. */
#pragma once

#include <adwaita.h>

#define VS_TYPE_VALUES_ROW (vs_values_row_get_type())
G_DECLARE_FINAL_TYPE(VsValuesRow, vs_values_row, VS, VALUES_ROW, AdwActionRow)

VsValuesRow *vs_values_row_new(const char *setting, const char *values);
/* As vs_grid_read() takes it, or NULL while it has no values. */
char *vs_values_row_assignment(VsValuesRow *self);
