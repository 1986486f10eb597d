/* Sorting the pictures under a folder into frames and masks, by their names and places. */
#pragma once

#include "app/datasets/dataset.h"

#include <gio/gio.h>

typedef struct {
    VsDataset *dataset; /* gains a problem for each picture or folder that is left out */
    GCancellable *cancellable;
    const char *avoid;   /* the real path of a folder not to enter, or NULL */
    GPtrArray *frames;   /* paths, in natural order; NULL where all pictures are masks */
    GPtrArray *masks;    /* paths of those in folders of masks */
    GPtrArray *sidecars; /* paths of those that lie among the frames */
} VsWalk;

/* Fails if `folder` itself cannot be listed, or when cancelled. */
gboolean vs_walk(const VsWalk *walk, const char *folder, GError **error);
