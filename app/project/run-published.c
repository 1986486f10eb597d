#include "app/project/run-published.h"

#include "app/project/digest.h"
#include "app/project/run-checkpoints.h"
#include "app/project/run-copy.h"
#include "app/project/run-record.h"

/* Older versions kept these in the model and the checkpoints alone. */
static void complete(VsRunRecord *record, const char *folder)
{
    g_autofree char *model = vs_run_model_path(folder);
    g_autoptr(VsCheckpoint) checkpoint =
        record->stints->len == 0 ? vs_checkpoint_read(folder, NULL) : NULL;

    if (!record->model_digest && record->state == VS_RUN_FINISHED)
        record->model_digest = vs_file_digest(model, NULL);
    if (checkpoint && checkpoint->state)
        vs_run_record_learn_engine(record, checkpoint->state);
}

gboolean vs_run_copy_record(const char *from, const char *to, GError **error)
{
    g_autoptr(VsRunRecord) record = vs_run_record_read(from, error);

    if (!record)
        return FALSE;
    complete(record, from);
    record->state = vs_run_true_state(record->state, FALSE);
    g_clear_pointer(&record->message, g_free);
    g_clear_pointer(&record->added_from, g_free);
    g_clear_pointer(&record->ticket, g_free);
    /* It may name a frame's file. */
    g_clear_pointer(&record->replay_summary, g_free);

    int reached = vs_run_reached(record);
    return vs_run_record_write(record, to, error) &&
           vs_run_copy_curves(from, to, reached > 0 ? reached : G_MAXINT, error);
}
