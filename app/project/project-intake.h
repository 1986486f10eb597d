/* Fitting a scanned folder in among the datasets that a project has. */
#pragma once

#include "app/project/database.h"
#include "app/project/project.h"

/* Stores `dataset`, which a scan of `source` gave, and returns its id, or 0. Frames that the domain
 * has already keep their ids and names, stay left out, and keep their splits unless `source` has
 * one. Fails if a video would be in two splits, or if the folder holds only a part of another
 * dataset along with frames of its own. `notes` gains sentences for the user. */
gint64 vs_intake(VsDatabase *database, const VsDatasetSource *source, VsDataset *dataset,
                 GPtrArray *notes, GError **error);

/* The one among `datasets` that is of `folder`, or NULL. */
const VsDataset *vs_datasets_find(const GPtrArray *datasets, const char *folder);
