/* Translates a picture, or all the pictures in a folder, into PNGs of the same stems and sizes.
 * A video, or a folder of videos, becomes a PNG for each frame; or a video, if `out` is named so.
 */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/jobs/picture-batch.h"
#include "app/video/frame-source.h"

/* `model` is a run folder or a weight file. `native` is as for vs_translator_new(). No file in
 * `out` is overwritten. A picture that cannot be read is skipped, unless all are. */
VsJob *vs_translate_job_new(VsEngine *engine, const char *model, const char *input, const char *out,
                            gboolean native);
/* Before it starts: which frames of videos it takes, instead of all. Pictures are then refused. */
void vs_translate_job_select(VsJob *job, const VsSelection *selection);

typedef struct {
    guint images;
    double seconds_per_image;   /* reading and writing included */
    GPtrArray *skipped;         /* VsSkippedFile; also videos of which a part is lost */
    guint fates[VS_FATE_COUNT]; /* of the frames of videos */
} VsTranslateResult;

const VsTranslateResult *vs_translate_job_result(VsJob *job);
