/* Takes in another tool's translations as a run, or renews such a run. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_TRANSLATED_DIALOG (vs_translated_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsTranslatedDialog, vs_translated_dialog, VS, TRANSLATED_DIALOG, AdwDialog)

/* `run` is the one to renew, or NULL. */
AdwDialog *vs_translated_dialog_new(VsStudy *study, const VsRunSnapshot *run);
