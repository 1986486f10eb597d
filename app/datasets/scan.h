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
    /* Shows the frames once they have names and paths, before they are read. On the same thread. */
    void (*listed)(const VsDataset *dataset, gpointer data);
} VsScanMonitor;

/* Picks one half of a folder that holds both domains, such as CycleGAN's. */
typedef enum { VS_SCAN_ANY, VS_SCAN_SYNTHETIC, VS_SCAN_REAL } VsScanDomain;

typedef struct {
    VsScanDomain domain;
    const char *masks; /* a folder, a COCO file or a pattern with '*'; NULL to look for them */
    /* If not NULL, and the scan fails because several sets of masks are equally likely, gets a
     * value for `masks` for each of them. */
    GStrv *choices;
} VsScanOptions;

/* Reads every picture and mask under `path`, a folder or one picture, on all cores. A bad file
 * becomes a problem. Fails with VS_ERROR_BAD_INPUT if a folder is missing or holds no frame, if the
 * masks that are named fit no frame, or if it is not clear which masks are meant. */
VsDataset *vs_dataset_scan_as(const char *path, const VsScanOptions *options,
                              const VsScanMonitor *monitor, GError **error);
/* The same for either domain. */
VsDataset *vs_dataset_scan(const char *path, const char *mask_folder, const VsScanMonitor *monitor,
                           GError **error);

/* The same frames with hardly a picture read, so that each is read once by whoever translates it:
 * only `name`, `image_path` and `group` are set, and damaged files are among them. */
VsDataset *vs_dataset_list(const char *path, GError **error);
