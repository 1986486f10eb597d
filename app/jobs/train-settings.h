/* The settings that a request comes to. Nothing here touches a disk or the engine, and every error
 * is VS_ERROR_INVALID_SETTING. */
#pragma once

#include "app/jobs/train.h"

/* Whether a request's `settings` have direction=to-virtual. */
gboolean vs_assignments_ask_for_virtual(const char *const *assignments);
/* Of a new run. `parent` is NULL unless it is a fork; otherwise the request must have a preset. */
VsSettings *vs_train_request_settings(const VsTrainRequest *request, const VsSettings *parent,
                                      GError **error);
/* Of a run that had `before`, once it is resumed. */
VsSettings *vs_resumed_settings(const VsTrainRequest *request, const VsSettings *before,
                                GError **error);
/* Of a replay, which may only observe itself differently. */
VsSettings *vs_replayed_settings(const VsTrainRequest *request, const VsSettings *recorded,
                                 GError **error);
/* Whether a fork can have another value, since the state in a checkpoint keeps its shapes. */
gboolean vs_fork_may_change(const VsSettings *parent, const char *name);
