/* monitor.json: what was measured beside training, as docs/monitoring.md describes it. */
#pragma once

#include "engine/train/trainer.h"

#include <json-glib/json-glib.h>

#define VS_RUN_MONITOR "monitor.json"

enum { VS_MAX_SHARE_POINTS = 1000 };

/* A term of the generator's loss. */
typedef struct {
    char *name;       /* as its curve's, for vs_loss_title() */
    char *weight;     /* the live setting that scales it, or NULL. Terms may have one in common */
    gboolean has_map; /* FALSE if it does not act on the source's translation */
} VsMeasuredTerm;

/* One measurement. The arrays follow the monitor's `terms`. */
typedef struct {
    int step;
    double norms[VS_MAX_LOSSES]; /* the length of each term's weighted gradient */
    double total;                /* that of their sum, which is less where they pull apart */
} VsSharePoint;

typedef enum {
    VS_TRACKED_DISTORTION,
    VS_TRACKED_PIXEL_ACCURACY,
    VS_TRACKED_CLASS_ACCURACY,
    VS_TRACKED_MIOU,
    VS_TRACKED_STRUCTURE_LOST,
    VS_TRACKED_LOOK_GAP,
    VS_TRACKED_MERIT, /* what the best checkpoint is chosen by */
    VS_TRACKED_COUNT,
} VsTracked;

typedef struct {
    const char *name;  /* its key in JSON */
    const char *title; /* title and help are untranslated: pass them through gettext */
    const char *help;
    gboolean higher_is_better;
} VsTrackedAbout;

const VsTrackedAbout *vs_tracked_about(VsTracked figure);

typedef struct {
    int step;
    double figures[VS_TRACKED_COUNT]; /* from 0 to about 1; NaN where one could not be had */
} VsTrackedPoint;

typedef enum {
    VS_TROUBLE_COLLAPSE,
    VS_TROUBLE_NEGATIVE,
    VS_TROUBLE_DISCRIMINATOR,
    VS_TROUBLE_COUNT,
} VsTrouble;

/* Its word in JSON. */
const char *vs_trouble_name(VsTrouble trouble);

typedef struct {
    VsTrouble trouble;
    int step;        /* at which it was noticed */
    int ended;       /* the step at which it was over, or 0 while it holds */
    char *message;   /* for the user, with the advice */
    char *setting;   /* the one that helps most, which this run has */
    char *suggested; /* a value for it, as vs_settings_set() takes it */
    gboolean raise;  /* or else lower it */
} VsWarning;

typedef struct {
    GArray *terms;  /* VsMeasuredTerm: at most VS_MAX_LOSSES, and none before the first probe */
    GArray *shares; /* VsSharePoint, by step: at most VS_MAX_SHARE_POINTS */

    GArray *tracked;     /* VsTrackedPoint, by step */
    char *tracking_note; /* for the user: which frames are tracked, and what is missing; or NULL */
    char *yardstick;     /* runs with the same one have comparable figures; or NULL */
    int yardstick_from;  /* earlier points were measured by another, but for the best */
    int best_step;       /* or 0. vs_checkpoint_steps() has it */

    GArray *warnings; /* VsWarning, by step, with those that have ended */

    /* Spent in all sittings, until the file was last written. */
    double training_seconds, probing_seconds, tracking_seconds;
} VsRunMonitor;

/* Never fails: a run without the file, or with a damaged one, has nothing measured. */
VsRunMonitor *vs_run_monitor_read(const char *run_folder);
void vs_run_monitor_free(VsRunMonitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRunMonitor, vs_run_monitor_free)

gboolean vs_run_monitor_write(const VsRunMonitor *monitor, const char *run_folder, GError **error);
/* Makes it what it was after `step`. A later best step is forgotten. */
void vs_run_monitor_rewind(VsRunMonitor *monitor, int step);
/* Gives a fork the history of its parent up to `step`. It finds a best checkpoint of its own. */
gboolean vs_run_monitor_inherit(const char *parent_folder, const char *fork_folder, int step,
                                GError **error);

/* A term's norm as a part of all terms' norms, from 0 to 1. */
double vs_share_of(const VsSharePoint *point, guint term);
/* NULL if that step was not tracked. */
VsTrackedPoint *vs_run_monitor_tracked_at(const VsRunMonitor *monitor, int step);
/* The step with the most merit, of the best so far and those of `checkpoints` that were tracked by
 * the present yardstick; or 0. Of equals, the latest. */
int vs_run_monitor_best_of(const VsRunMonitor *monitor, const GArray *checkpoints);
/* Thins a run's checkpoints to its checkpoint_budget, and spares the best of them. */
gboolean vs_run_monitor_thin(const VsRunMonitor *monitor, const char *run_folder,
                             const VsSettings *settings, GError **error);
/* The warning of that trouble which still holds, or NULL. */
VsWarning *vs_run_monitor_warning(const VsRunMonitor *monitor, VsTrouble trouble);

/* Adds the newest of it to a report: `shares`, `tracked`, `best` and `warnings`. */
void vs_run_monitor_describe(const char *run_folder, JsonObject *report);
/* The generator of the best step, beside the newest one. */
char *vs_run_best_model_path(const char *run_folder);
