/* One entry of the settings table, as a control for a new run. */
#pragma once

#include <adwaita.h>

#include "engine/methods/settings.h"

#define VS_TYPE_SETTING_ROW (vs_setting_row_get_type())
G_DECLARE_FINAL_TYPE(VsSettingRow, vs_setting_row, VS, SETTING_ROW, AdwActionRow)

/* The signal "edited" follows each change by the user. */
VsSettingRow *vs_setting_row_new(const VsSetting *setting);

/* Puts what the user entered into `settings`, or says in the row why it cannot, and returns FALSE.
 * A row that was never edited shows the value in `settings` instead. */
gboolean vs_setting_row_apply(VsSettingRow *self, VsSettings *settings);
