/* One run that is to be trained, or was. */
#pragma once

#include "app/jobs/train.h"

#include <json-glib/json-glib.h>

typedef enum {
    VS_ENTRY_WAITING,
    VS_ENTRY_RUNNING,
    VS_ENTRY_INTERRUPTED, /* its worker was stopped or killed; the next one resumes it */
    VS_ENTRY_STOPPED,     /* someone stopped the run itself; it waits for a retry */
    VS_ENTRY_FAILED,
    VS_ENTRY_FINISHED,
    VS_ENTRY_STATE_COUNT,
} VsEntryState;

typedef struct {
    gint64 number; /* never given twice in a queue */
    char *ticket;  /* kept by its run, which tells that from another of the same name */
    char *sweep;   /* or NULL */

    /* As in a VsTrainRequest. An origin is a run's name or an absolute path. */
    char *run, *method, *preset, *clean, *from, *at, *replay;
    GStrv settings;
    gboolean resume;
    int resumed_at;         /* the run's checkpoint when a worker first took this entry */
    gboolean awaits_origin; /* that was still to be trained when this was added */

    VsEntryState state;
    char *cause;  /* of a failure */
    char *worker; /* the machine and process that took it last */

    gboolean abandoned; /* it is interrupted because its worker died */
    int deaths;         /* of its workers in a row, with the run still at `checkpoint` */
    int checkpoint;
} VsEntry;

/* The request's `project` is not kept. */
VsEntry *vs_entry_new(const VsTrainRequest *request);
void vs_entry_free(VsEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsEntry, vs_entry_free)

/* Its texts belong to the arguments. */
VsTrainRequest vs_entry_request(const VsEntry *entry, const char *project_folder);
/* What it forks or replays, or NULL. */
const char *vs_entry_origin(const VsEntry *entry);
/* Whether a worker has it, or will take it. */
gboolean vs_entry_is_pending(const VsEntry *entry);

/* For files and programs, and for people. */
const char *vs_entry_state_name(VsEntryState state);
const char *vs_entry_state_title(VsEntryState state);
/* Such as "cut, quick, lambda_ss=2". */
char *vs_entry_summary(const VsEntry *entry);

void vs_entry_describe(const VsEntry *entry, JsonObject *json);
/* NULL if it is damaged. */
VsEntry *vs_entry_parse(JsonObject *json);

/* Fails if the project has a run of that name with another ticket. Waits on the disk. */
gboolean vs_run_check_not_foreign(const char *project_folder, const char *run, const char *ticket,
                                  GError **error);
/* Where an entry's origin is. */
char *vs_origin_folder(const char *project_folder, const char *origin);
