/* A trouble that a run has now, with a button that tries the setting that helps.
 *
 *   "advice-taken"   void (VsWarningBanner *, const char *setting, const char *value) */
#pragma once

#include <gtk/gtk.h>

#include "ui/model/run-item.h"

#define VS_TYPE_WARNING_BANNER (vs_warning_banner_get_type())
G_DECLARE_FINAL_TYPE(VsWarningBanner, vs_warning_banner, VS, WARNING_BANNER, GtkBox)

/* Hides itself unless the run has that trouble. */
void vs_warning_banner_show(VsWarningBanner *self, VsRunItem *item, VsTrouble trouble);
/* Whether the advice is to be followed in a fork, and not in the run itself. */
gboolean vs_advice_takes_fork(VsRunItem *item, const VsWarning *warning);
