/* Translates a picture, or all the pictures in a folder, into PNGs of the same stems and sizes. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"

/* `model` is a run folder or a weight file. `native` is as for vs_translator_new(). No file in
 * `out` is overwritten. A picture that cannot be read is skipped, unless all are. */
VsJob *vs_translate_job_new(VsEngine *engine, const char *model, const char *input, const char *out,
                            gboolean native);

typedef struct {
    char *path;
    char *cause; /* a phrase, without the file's name */
} VsSkippedFile;

typedef struct {
    guint images;
    double seconds_per_image; /* reading and writing included */
    GPtrArray *skipped;       /* VsSkippedFile */
} VsTranslateResult;

const VsTranslateResult *vs_translate_job_result(VsJob *job);
