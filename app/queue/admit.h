/* The checks that a run passes on its way into the queue, so that a mistake shows at once. They
 * wait on the disk. */
#pragma once

#include "app/queue/queue.h"

/* What a fork or a replay begins from. */
typedef struct {
    char *origin; /* a run's name, or an absolute path */
    VsSettings *settings;
    int step;         /* of the checkpoint; -1 if that cannot be known yet */
    gboolean awaited; /* it is still to be trained to there */
} VsSource;

/* `origin` and `at` are as typed. An origin may itself be waiting in the queue. */
VsSource *vs_source_find(const VsQueue *queue, const char *origin, const char *at, GError **error);
void vs_source_free(VsSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSource, vs_source_free)

/* Checks the request, and appends it to the queue. One for a new run without an origin must name
 * its preset. Returns the entry, which the queue keeps. */
VsEntry *vs_queue_admit(VsQueue *queue, const VsTrainRequest *request, GError **error);

/* Gives a new run the preset and method that `train` would, where those are NULL. That may start
 * the engine and fetch weights, so the queue should not be locked meanwhile. */
gboolean vs_choose_defaults(VsJob *job, VsEngine *engine, VsProject *project,
                            const char *const *assignments, char **preset, char **method,
                            GError **error);
