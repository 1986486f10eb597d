/* A project's last evaluation as tables, with what starts another and what saves its report. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_EVALUATION_VIEW (vs_evaluation_view_get_type())
G_DECLARE_FINAL_TYPE(VsEvaluationView, vs_evaluation_view, VS, EVALUATION_VIEW, AdwBin)

GtkWidget *vs_evaluation_view_new(VsStudy *study);
/* What the "evaluation.save" action does once the user has chosen a folder. */
void vs_evaluation_view_save(GtkWidget *view, const char *folder);
