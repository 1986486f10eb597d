/* What only the export job does to a plan. */
#pragma once

#include "app/jobs/export.h"

/* Moves a frame to `left_out`, because of the file `path`. */
void vs_export_plan_drop(VsExportPlan *plan, VsFrame *frame, const char *path, VsProblemKind kind,
                         const char *cause);
