/* Finding out what a folder holds. See docs/data.md for the rules. */
#pragma once

#include "app/datasets/dataset.h"

#include <gio/gio.h>

/* How a caller follows a scan. Any member may be NULL, and so may a pointer to the whole. */
typedef struct {
    GCancellable *cancellable; /* makes the scan fail with G_IO_ERROR_CANCELLED */
    /* Counts files. Runs on the caller's thread, at most ten times a second and at the end. */
    void (*progress)(guint done, guint total, gpointer data);
    gpointer data;
} VsScanMonitor;

/* Reads every picture and mask under `path`, a folder or one picture, on all cores. Without a
 * `mask_folder` it looks for masks itself. A bad file becomes a problem. Fails with
 * VS_ERROR_BAD_INPUT if a folder is missing, holds no frame, or `mask_folder` fits no frame. */
VsDataset *vs_dataset_scan(const char *path, const char *mask_folder, const VsScanMonitor *monitor,
                           GError **error);

/* The same frames by name alone, with no picture read, so that each is read once by whoever
 * translates it: only `name`, `image_path` and `group` are set, and damaged files are among them.
 */
VsDataset *vs_dataset_list(const char *path, GError **error);
