/* Datasets as rows of the store. Failures are the database's to report. */
#pragma once

#include "app/project/database.h"
#include "app/project/project.h"

/* Every dataset that comes from the store is one of these. */
typedef struct {
    VsDataset dataset;
    char *named_masks; /* what the user gave as its masks, or NULL if they were found */
    /* The split that its folder's name says, while it is trained on for lack of other frames. */
    VsSplit stand_in;
} VsStoredDataset;

static inline const VsStoredDataset *vs_dataset_stored(const VsDataset *dataset)
{
    return (const VsStoredDataset *)dataset;
}

/* The VsDatasets of `domain`, in order of adding, without the user's edits of classes. */
GPtrArray *vs_datasets_load(VsDatabase *database, VsDomainKind domain);
/* All that the store holds. */
VsProjectSnapshot *vs_snapshot_load(VsDatabase *database, GError **error);

/* The dataset and its frames keep their ids, and get new ones in the store where those are 0.
 * Returns the dataset's. */
gint64 vs_dataset_store(VsDatabase *database, VsDomainKind domain, const VsDataset *dataset,
                        const char *named_masks, VsSplit stand_in);
/* The edits of its classes go to the dataset `heir`, which may be itself, or 0 for none. */
void vs_dataset_forget(VsDatabase *database, gint64 id, gint64 heir);
void vs_dataset_end_standing_in(VsDatabase *database, const VsDataset *dataset);
void vs_frame_store_split(VsDatabase *database, const VsFrame *frame, const char *group,
                          VsSplit split);
/* Reads the frame's mask, to take it out of the class shares. */
void vs_frame_store_left_out(VsDatabase *database, gint64 dataset, const VsFrame *frame,
                             VsLeftOutReason reason);

/* Whether `text` is a path to its folder, or the last parts of one. */
gboolean vs_dataset_is_called(const VsDataset *dataset, const char *text);
