/* The part of an export that all ranks share: each frame's own files. */
#pragma once

#include "app/export/format.h"
#include "app/jobs/job.h"
#include "app/jobs/translations.h"

/* `plan` is the writer's. What cannot be read moves to its `left_out`, on every rank alike. */
gboolean vs_export_frames(VsJob *job, const VsTeam *team, VsTranslations *translations,
                          VsExportPlan *plan, const VsExportWriter *writer, GError **error);
