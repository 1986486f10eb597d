/* Follows all the runs of a project through their files, whichever process writes them. It reads on
 * a thread of its own, so nothing here waits on the disk. */
#pragma once

#include "app/project/run-curves.h"
#include "app/project/run-monitor.h"
#include "app/project/run-previews.h"
#include "app/project/run-record.h"

#include <glib-object.h>

/* What was measured beside training. It changes seldom, so snapshots share it. */
typedef struct {
    VsRunMonitor *monitor;
    GArray *push_steps; /* int, rising */
} VsMeasured;

/* A run at one moment. It never changes, so any thread may read it. */
typedef struct {
    char *name;
    char *folder;
    VsRunRecord *record; /* NULL if unreadable */
    VsRunState state;
    char *message;         /* why it failed or cannot be read; else NULL */
    VsSettings *settings;  /* with all changes applied; NULL if unreadable or imported */
    gint64 created;        /* seconds since 1970 */
    int steps_done, steps; /* of `steps_done`, those after the last checkpoint are lost in a kill */
    double seconds_left;   /* negative while it is unknown */
    gboolean has_model;    /* it can be inspected and exported */
    gboolean imported;     /* it is another tool's output: finished, and without steps */
    char *imported_from;   /* if so, that folder, for showing */
    guint imported_pictures;
    VsCurves *curves;      /* never NULL; also has the seconds per step */
    GPtrArray *changes;    /* VsChange, by step */
    GStrv preview_sources; /* PNG paths of the fixed frames, untranslated; never NULL */
    GPtrArray *previews;   /* VsPreview, by step */
    GArray *checkpoints;   /* their steps as int, rising */
    VsMeasured *measured;  /* never NULL */
} VsRunSnapshot;

VsRunSnapshot *vs_run_snapshot_ref(VsRunSnapshot *snapshot);
void vs_run_snapshot_unref(VsRunSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRunSnapshot, vs_run_snapshot_unref)

/* The last preview up to that step, or else the first. NULL if there is none. */
const VsPreview *vs_run_snapshot_preview(const VsRunSnapshot *snapshot, int step);

#define VS_TYPE_RUN_WATCH (vs_run_watch_get_type())
G_DECLARE_FINAL_TYPE(VsRunWatch, vs_run_watch, VS, RUN_WATCH, GObject)

/* Emits "changed", void (VsRunWatch *, gpointer), in the calling thread's main context: once after
 * the first look, and then whenever a run differs, at most five times a second. */
VsRunWatch *vs_run_watch_new(const char *project_folder);

/* VsRunSnapshot, oldest run first; empty before the first signal. Take a reference to keep the
 * array or a snapshot beyond the next signal. A run that did not change keeps its snapshot. */
GPtrArray *vs_run_watch_runs(VsRunWatch *self);
/* NULL if there is none. */
VsRunSnapshot *vs_run_watch_find(VsRunWatch *self, const char *name);
