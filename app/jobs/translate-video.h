/* The part of a translation job that is for videos. */
#pragma once

#include "app/jobs/frames.h"
#include "app/jobs/model.h"

/* Whether `out` names a video to write, and not a folder. */
gboolean vs_out_is_video(const char *out);
/* Translates the frames of `plan` into `out`, and counts their `fates`. */
gboolean vs_translate_frames(VsJob *job, VsModel *model, VsFramePlan *plan, const char *out,
                             guint *fates, GError **error);
