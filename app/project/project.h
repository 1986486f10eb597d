/* A project folder and its project.db. Every function that takes a GError may wait on the disk, and
 * may be called from any thread, also while other processes use the project. */
#pragma once

#include "app/datasets/scan.h"

typedef enum { VS_SYNTHETIC, VS_REAL, VS_DOMAIN_COUNT } VsDomainKind;

/* A folder to take in. */
typedef struct {
    VsDomainKind domain;
    const char *folder;
    const char *mask_folder; /* NULL to look for masks */
    gboolean has_split;      /* if not, the folders' names decide, and otherwise it is train */
    VsSplit split;
} VsDatasetSource;

/* All the datasets of one domain. */
typedef struct {
    GPtrArray *datasets; /* VsDataset, in order of adding */
    GPtrArray *frames;   /* VsFrame of all of them, blank ones too */
    guint masks, blanks; /* how many of those have a mask, and are blank */
    GPtrArray *classes;  /* VsClass, summed over the datasets, in order of value */
    GPtrArray *problems; /* VsProblem */
    gboolean simulated;  /* some dataset is */
} VsDomainContent;

/* What a project held at one moment. It never changes, so any thread may read it, and all that it
 * points to lasts as long as it does. */
typedef struct {
    VsDomainContent domains[VS_DOMAIN_COUNT];
    int shared_classes; /* matched classes have `shared` from 0 to below this */
} VsProjectSnapshot;

VsProjectSnapshot *vs_project_snapshot_ref(VsProjectSnapshot *snapshot);
void vs_project_snapshot_unref(VsProjectSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsProjectSnapshot, vs_project_snapshot_unref)

typedef struct VsProject VsProject;

/* Makes a project of `count` sources, which may be none, or on failure makes nothing. `folder` may
 * exist and may hold the sources, but may not be a project or lie inside a source. */
VsProject *vs_project_create(const char *folder, const VsDatasetSource *sources, guint count,
                             const VsScanMonitor *monitor, GError **error);
/* `folder` may also name the project.db in it. */
VsProject *vs_project_open(const char *folder, GError **error);

VsProject *vs_project_ref(VsProject *project);
void vs_project_unref(VsProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsProject, vs_project_unref)

/* Absolute. */
const char *vs_project_folder(const VsProject *project);

/* All or nothing. A folder that the domain has already is read afresh, and doubles nothing. */
gboolean vs_project_add(VsProject *project, const VsDatasetSource *source,
                        const VsScanMonitor *monitor, GError **error);
/* Forgets the dataset with that `id`. Its files stay. */
gboolean vs_project_remove(VsProject *project, gint64 dataset, GError **error);

VsProjectSnapshot *vs_project_snapshot(VsProject *project, GError **error);

enum { VS_THUMBNAIL_SIDE = 256 };

/* The frame with no side above VS_THUMBNAIL_SIDE, kept in the project's cache/. For its mask, pass
 * vs_frame_read_mask() to vs_mask_resize(). */
VsImage *vs_project_thumbnail(VsProject *project, const VsFrame *frame, GError **error);
