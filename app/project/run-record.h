/* What a run says about itself: config.json, changes.json, status.json and the lock. */
#pragma once

#include "app/project/run-tree.h"
#include "app/project/run.h"

#include <json-glib/json-glib.h>

#define VS_RUN_CONFIG "config.json"
#define VS_RUN_CHANGES "changes.json"
#define VS_RUN_STATUS "status.json"

#define VS_CHECKPOINT_ENGINE "engine" /* its key in a checkpoint */

/* From the step after `step` on, the run was computed by `engine`: a build, device and so on. */
typedef struct {
    int step;
    char *engine;
} VsStint;

typedef struct {
    /* Fixed when the run is made. */
    VsSettings *settings; /* before any change */
    char *device, *precision;
    gboolean native_bf16; /* of that device */
    gint64 created;
    VsLineage lineage;
    char *ticket;          /* of the request that made it, or NULL */
    char *feature_weights; /* the SHA-256 of the feature network's file, or NULL if it has none */

    /* Of another tool's output, which is finished, and has neither settings nor a device. */
    char *imported_from; /* for showing; NULL for a run that is trained here */
    guint imported_pictures;
    gboolean imported_to_virtual;

    GPtrArray *changes; /* VsChange, by step */
    GArray *stints;     /* VsStint, by step; none if an older version trained it */

    /* As its writer last left them. */
    VsRunState state;
    char *message;
    int checkpoint;     /* the newest one's step, or 0 */
    char *model_digest; /* the SHA-256 of the model at that step, once training has ended */
    char *added_from;   /* the folder that it was last brought in from, or NULL */
    VsReplayVerdict replay_verdict;
    char *replay_summary; /* that verdict and its causes, for people; or NULL */
} VsRunRecord;

/* Such as "training": for files and the command line, so not translated. */
const char *vs_run_state_name(VsRunState state);
/* A killed writer leaves "training" behind, and only the lock tells the truth. */
VsRunState vs_run_true_state(VsRunState recorded, gboolean locked);

gboolean vs_run_exists(const char *folder);
/* Whether it is another tool's output. */
gboolean vs_run_is_imported(const char *folder);

/* Whether the run translates real frames. `record` may be NULL. */
gboolean vs_run_record_to_virtual(const VsRunRecord *record);

VsRunRecord *vs_run_record_new(void);
VsRunRecord *vs_run_record_read(const char *folder, GError **error);
void vs_run_record_free(VsRunRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRunRecord, vs_run_record_free)

gboolean vs_run_write_config(const VsRunRecord *record, const char *folder, GError **error);
gboolean vs_run_write_changes(const VsRunRecord *record, const char *folder, GError **error);
gboolean vs_run_write_status(const VsRunRecord *record, const char *folder, GError **error);
/* All three. */
gboolean vs_run_record_write(const VsRunRecord *record, const char *folder, GError **error);
/* Adds `id`, and `fork_of` or `replay_of`. */
void vs_lineage_describe(const VsLineage *lineage, JsonObject *config);
/* Adds the method, settings and changes to another document. */
void vs_run_record_describe(const VsRunRecord *record, JsonObject *object);

/* The settings for the step after `step`. G_MAXINT gives the newest. */
VsSettings *vs_run_settings_at(const VsRunRecord *record, int step);
/* The newest total of steps. */
int vs_run_total(const VsRunRecord *record);
/* The last step that it has saved, or 0. */
int vs_run_reached(const VsRunRecord *record);
/* Notes a change. It replaces those of the same setting from `step` on. */
void vs_run_record_change(VsRunRecord *record, int step, const char *name, const char *text);
/* Notes the changes from its newest settings to `settings`. Fails as wrong usage if their total
 * of steps is below `step`. */
gboolean vs_run_record_adopt(VsRunRecord *record, int step, const VsSettings *settings,
                             GError **error);
/* Notes what computes the steps after `step`. */
void vs_run_record_begin_stint(VsRunRecord *record, int step, const char *engine);
/* A record from before there were stints takes what the checkpoint says for all its steps. */
void vs_run_record_learn_engine(VsRunRecord *record, const VsTensorSet *checkpoint);
/* Turns the record that was read from `parent_folder` into a child's, which has no id yet. */
void vs_run_record_descend(VsRunRecord *record, const char *parent_folder, VsRunOrigin origin,
                           int step);
/* Forgets the changes after `step`. */
void vs_run_record_cut(VsRunRecord *record, int step);
/* Whether both runs had the same changes, of those that bear on the weights, in their first `steps`
 * steps. */
gboolean vs_run_same_changes(const VsRunRecord *first, const VsRunRecord *second, int steps);

VsChange *vs_change_new(int step, const char *name, const char *text);
void vs_change_free(gpointer change);

/* The writer's lock: a descriptor that holds it until it is closed or its process ends, or -1. */
int vs_run_lock(const char *folder, GError **error);
/* Never gets in the way of a writer. */
gboolean vs_run_is_locked(const char *folder);
