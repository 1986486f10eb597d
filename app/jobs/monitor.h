/* Watches a run as it trains, for the rank that writes its folder: what the terms do, the tracked
 * scores and the best checkpoint, and trouble. It changes nothing in the training. A fault of its
 * own becomes a note, so the calls below fail only if the device is lost. Every call waits. */
#pragma once

#include "app/jobs/train-setup.h"

typedef struct VsMonitor VsMonitor;

/* Its parts must last until another is attached, or none. */
typedef struct {
    VsTrainer *trainer;
    VsTranslator *translator;
    const VsSettings *settings;
    VsTrainingData data;
    GPtrArray *preview_frames; /* VsImage, at the model's scale */
} VsMonitored;

/* It writes nothing yet. The arguments must outlive the result. */
VsMonitor *vs_monitor_new(VsJob *job, VsEngine *engine, const VsOpenRun *run);
void vs_monitor_free(VsMonitor *monitor);

/* Takes a copy of `monitored`, or NULL before its trainer is freed. */
void vs_monitor_attach(VsMonitor *monitor, const VsMonitored *monitored);
/* Brings its files back to `step`, whose checkpoint is the newest. */
gboolean vs_monitor_rewind(VsMonitor *monitor, int step, GError **error);

/* Does what is due after `step`, which took `seconds`. `is_best` asks for a checkpoint of it. */
gboolean vs_monitor_step(VsMonitor *monitor, int step, const VsStepResult *result, double seconds,
                         gboolean *is_best, GError **error);
void vs_monitor_note_change(VsMonitor *monitor);
/* Keeps the best checkpoint, and thins the others. `step` is the one just trained and saved, or 0.
 */
gboolean vs_monitor_keep(VsMonitor *monitor, int step, GError **error);
