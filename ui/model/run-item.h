/* A run in the window's list: what its folder says, joined with what this window has asked of it.
 */
#pragma once

#include "app/jobs/job.h"
#include "app/jobs/remote.h"
#include "app/project/project.h"
#include "app/project/run-watch.h"

#define VS_TYPE_RUN_ITEM (vs_run_item_get_type())
G_DECLARE_FINAL_TYPE(VsRunItem, vs_run_item, VS, RUN_ITEM, GObject)

typedef enum { VS_WISH_NONE, VS_WISH_TRAIN, VS_WISH_PAUSE, VS_WISH_STOP } VsRunWish;

/* The study writes these members, and widgets read them. Lists bind the properties "name" and
 * "status". */
struct _VsRunItem {
    GObject parent_instance;
    char *name;
    VsRunSnapshot *snapshot; /* NULL until its folder has been seen */
    VsJob *job;              /* while this window trains it */
    VsRunWish wish;          /* until the folder shows that it has come true */
    int left_at;             /* with VS_WISH_STOP and no job: later steps are another's */
    GPtrArray *notes;        /* what its last job had to say, newest first */

    VsLineage lineage;
    VsRunItem *parent; /* in the tree, or NULL */
    guint depth;
    gboolean compared;

    VsRemote *remote; /* once it has been steered in another process */
    guint failed_orders;
};

typedef enum {
    VS_PHASE_STARTING,
    VS_PHASE_TRAINING,
    VS_PHASE_PAUSING,
    VS_PHASE_PAUSED,
    VS_PHASE_STOPPING,
    VS_PHASE_STOPPED,
    VS_PHASE_FINISHED,
    VS_PHASE_FAILED,
} VsRunPhase;

VsRunItem *vs_run_item_new(const char *name);
/* Takes what the folder now says, which may be nothing. */
void vs_run_item_update(VsRunItem *self, VsRunSnapshot *snapshot);

VsRunPhase vs_run_item_phase(VsRunItem *self);
/* Whether it is training or paused, in any process, and so takes changes. */
gboolean vs_run_item_is_live(VsRunItem *self);
/* Whether it is live, but not by the study's own job. */
gboolean vs_run_item_is_elsewhere(VsRunItem *self);
/* NULL for no run, and for one that is starting, unreadable or another tool's. */
VsRunSnapshot *vs_run_item_trained(VsRunItem *self);
/* Such as "Paused at 40%". */
char *vs_run_item_status(VsRunItem *self);
/* NULL unless the run has a model to translate with. */
VsRunSnapshot *vs_run_item_usable(VsRunItem *self);
/* The domain whose frames the run translates: the synthetic one, unless it is known otherwise. */
VsDomainKind vs_run_item_source(VsRunItem *self);
/* Why the run, which may be NULL, has nothing to translate or nothing to translate with. */
const char *vs_run_item_lack(VsRunItem *self);
/* How far to trust the run's model, or why it has none. */
char *vs_run_item_model_text(VsRunItem *self);
