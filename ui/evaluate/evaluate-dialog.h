/* Asks which runs to evaluate, and how. */
#pragma once

#include <adwaita.h>

#include "app/evaluate/options.h"
#include "ui/model/study.h"

#define VS_TYPE_EVALUATE_DIALOG (vs_evaluate_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsEvaluateDialog, vs_evaluate_dialog, VS, EVALUATE_DIALOG, AdwDialog)

/* Its arguments last only for the call. */
typedef void (*VsEvaluationAsked)(GtkWidget *parent, const char *const *runs,
                                  const VsEvaluateOptions *options);

/* Calls `asked` unless the user declines. */
void vs_evaluate_dialog_ask(GtkWidget *parent, VsStudy *study, VsEvaluationAsked asked);
