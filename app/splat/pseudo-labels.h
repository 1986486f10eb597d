/* Pseudo-labels: virtual frames in the look of real ones, without their artifacts. A folder of them
 * has images/NAME.png for the frames that they show, models/ and a record. These functions are a
 * part of a job, and run on its thread. */
#pragma once

#include "app/splat/stretch-model.h"

#define VS_SPLAT_RECORD "splat.json"

typedef struct {
    /* VsFrame, in the order of their paths. Only the train split is used, less what is left out. */
    const GPtrArray *virtual_frames, *real_frames;
    VsSplatOptions options;
    const char *from; /* a PLY file or a folder of pseudo-labels to start from, or NULL */
} VsSplatRequest;

/* Fills `folder`, which must be new or empty and appears whole or not at all. Returns the record.
 */
JsonObject *vs_pseudo_labels_make(VsJob *job, VsEngine *engine, const VsSplatRequest *request,
                                  const char *folder, GError **error);
/* Returns their folder under `store`. It is named after the frames' pixels, poses, depth and
 * calibration, the options and the weights, and is only made if it is not there. */
char *vs_pseudo_labels_keep(VsJob *job, VsEngine *engine, const VsSplatRequest *request,
                            const char *store, GError **error);
