/* Asks for the two folders of a new project, their masks, and where to keep it. */
#pragma once

#include <adwaita.h>

#include "app/jobs/job.h"

#define VS_TYPE_NEW_PROJECT_DIALOG (vs_new_project_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsNewProjectDialog, vs_new_project_dialog, VS, NEW_PROJECT_DIALOG, AdwDialog)

/* It makes the project itself, so that a failure leaves the answers there to be corrected. The
 * signal "created" carries the finished import job. */
AdwDialog *vs_new_project_dialog_new(void);
