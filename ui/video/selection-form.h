/* The choice of frames from a video or a folder of videos, with what it comes to. */
#pragma once

#include <adwaita.h>

#include "app/video/frame-plan.h"

#define VS_TYPE_SELECTION_FORM (vs_selection_form_get_type())
G_DECLARE_FINAL_TYPE(VsSelectionForm, vs_selection_form, VS, SELECTION_FORM, GtkBox)

/* The signal "changed" follows each change of the plan. */

void vs_selection_form_set_defaults(VsSelectionForm *self, const VsSelection *defaults);
/* Starts to read the videos there. The form hides itself while `path` is NULL. */
void vs_selection_form_set_path(VsSelectionForm *self, const char *path);
/* NULL while it is being worked out, is wrong, or picks nothing. */
const VsFramePlan *vs_selection_form_get_plan(VsSelectionForm *self);
