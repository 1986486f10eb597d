/* A job's progress, with a button that cancels it. */
#pragma once

#include <gtk/gtk.h>

#include "app/jobs/job.h"

#define VS_TYPE_JOB_VIEW (vs_job_view_get_type())
G_DECLARE_FINAL_TYPE(VsJobView, vs_job_view, VS, JOB_VIEW, GtkBox)

/* Shows `job`, and hides itself while that is NULL. */
void vs_job_view_set_job(VsJobView *self, VsJob *job);
