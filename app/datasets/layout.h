/* Which files of a folder are frames, and which mask, group and split each one has. */
#pragma once

#include "app/datasets/scan.h"

/* A dataset from names alone, with no sizes or classes, and perhaps no frames. `masks` says whether
 * to pair them with masks: those of `mask_folder`, or without one, those that it finds. */
VsDataset *vs_layout_read(const char *path, gboolean masks, const char *mask_folder,
                          GCancellable *cancellable, GError **error);
