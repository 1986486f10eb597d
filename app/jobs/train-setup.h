/* Turns a request into a run folder that is locked and ready to be trained. In a team, rank 0 does
 * that, and the others then read what it has read. */
#pragma once

#include "app/jobs/train.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-record.h"

typedef struct {
    char *project_folder;
    VsProjectSnapshot *snapshot;
    char *folder;
    const VsBackendInfo *backend; /* the one to train on */
    gboolean writes;              /* and holds the lock: rank 0 */
    int lock;
    gboolean is_new;     /* this request made the folder */
    VsRunRecord *record; /* with the changes that a resume asks for, which are not yet written */
    VsCheckpoint *checkpoint; /* where to begin */
} VsOpenRun;

VsOpenRun *vs_open_run_new(VsJob *job, VsEngine *engine, const VsTrainRequest *request,
                           GError **error);
void vs_open_run_free(VsOpenRun *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsOpenRun, vs_open_run_free)

/* Tells of the newer checkpoints that were passed over for this one. */
void vs_note_damage(VsJob *job, const VsCheckpoint *checkpoint);
