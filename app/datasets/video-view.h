/* One frame may be too dark, or too bright, to show where the scope's border is. Its video tells.
 */
#pragma once

#include "app/datasets/dataset.h"

/* Where most frames of a group and size have a border, gives the others their median view. Where
 * nine in ten have none, the rest lose theirs. */
void vs_dataset_share_views(VsDataset *dataset);
