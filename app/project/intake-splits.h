/* Which split the frames of a folder go to as it is taken in. docs/projects.md has the rules. */
#pragma once

#include "app/project/database.h"
#include "app/project/project.h"

typedef struct {
    VsDatabase *database;
    const VsDatasetSource *source;
    VsDataset *dataset;
    const GPtrArray *twins;   /* for each of its frames, the stored one of that file, or NULL */
    const GPtrArray *stored;  /* the domain's datasets */
    const GPtrArray *staying; /* those that it does not replace */
    const VsDataset *same;    /* the one of its folder, or NULL */
    GPtrArray *notes;
} VsIntake;

/* Sets the splits and groups of the dataset's frames, and gives VsStoredDataset's `stand_in`. */
gboolean vs_intake_choose_splits(const VsIntake *intake, VsSplit *stand_in, GError **error);
/* For a folder within a stored dataset: it brings nothing new, but may move its frames. */
gboolean vs_intake_move_part(const VsIntake *intake, GError **error);
