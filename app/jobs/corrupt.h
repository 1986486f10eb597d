/* Corrupts a picture, or all the pictures in a folder, into PNGs of the same stems and sizes, and
 * records what each got. A dataset's masks, depth and poses go along untouched. */
#pragma once

#include "app/jobs/job.h"
#include "app/jobs/picture-batch.h"
#include "engine/corrupt/corrupt.h"

/* No picture in `out` is overwritten. For a dataset it must be new or empty, and gets all or
 * nothing. A picture that cannot be read is skipped, unless all are. `seed` is below 2^63. */
VsJob *vs_corrupt_job_new(const char *input, const char *out, const VsCorruptionChoice *choice,
                          guint64 seed);

typedef struct {
    guint images;
    guint masks, depths, poses; /* that went along */
    double seconds_per_image;   /* reading and writing included */
    GPtrArray *skipped;         /* VsSkippedFile */
} VsCorruptResult;

const VsCorruptResult *vs_corrupt_job_result(VsJob *job);
