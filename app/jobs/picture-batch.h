/* What the jobs share that write a PNG for each picture of an input. */
#pragma once

#include "app/datasets/dataset.h"

char *vs_batch_output_path(const char *out, const VsFrame *frame);
/* Fails if `out` holds the originals of the folder `input`, or a file that would be replaced. */
gboolean vs_batch_check_out(const char *input, const char *out, const GPtrArray *frames,
                            GError **error);

typedef struct {
    char *path;
    char *cause; /* a phrase, without the file's name */
} VsSkippedFile;

/* An array for them. */
GPtrArray *vs_skipped_new(void);
/* Adds each VsProblem that keeps a file, or a part of it, from being used. */
void vs_skipped_add_problems(GPtrArray *skipped, const GPtrArray *problems);
/* Adds the frames that have an error in `unread`, which it clears, and then the dataset's problems.
 * Returns how many frames have none. */
guint vs_skipped_add_unread(GPtrArray *skipped, const VsDataset *dataset, GError **unread);
