/* Datasets as rows of the store. Failures are the database's to report. */
#pragma once

#include "app/project/database.h"
#include "app/project/project.h"

/* The VsDatasets of `domain`, in order of adding. */
GPtrArray *vs_datasets_load(VsDatabase *database, VsDomainKind domain);
/* The dataset and its frames keep their ids, and get new ones in the store where those are 0. */
void vs_dataset_store(VsDatabase *database, VsDomainKind domain, const VsDataset *dataset);
void vs_dataset_forget(VsDatabase *database, gint64 id);
