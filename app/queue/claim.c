#include "app/queue/claim.h"

#include "app/project/run-record.h"
#include "app/queue/locks.h"

#include <unistd.h>

/* A run that kills its worker, as by exhausting the memory, must not hold up the others for ever.
 */
enum { DEATHS_BEFORE_YIELDING = 3 };

static int checkpoint_of(const VsQueue *queue, const VsEntry *entry)
{
    g_autofree char *folder = vs_run_folder(queue->project_folder, entry->run);
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);

    return record ? record->checkpoint : 0;
}

static void count_death(VsQueue *queue, VsEntry *entry)
{
    const int checkpoint = checkpoint_of(queue, entry);

    entry->abandoned = FALSE;
    entry->deaths = checkpoint == entry->checkpoint ? entry->deaths + 1 : 0;
    entry->checkpoint = checkpoint;
    if (entry->deaths >= DEATHS_BEFORE_YIELDING) {
        entry->deaths = 0;
        vs_queue_move(queue, entry->run, G_MAXUINT, NULL);
    }
}

static gboolean is_trained_elsewhere(const VsQueue *queue, const char *run)
{
    g_autofree char *folder = vs_origin_folder(queue->project_folder, run);

    return vs_run_is_locked(folder);
}

static gboolean origin_is_awaited(const VsQueue *queue, const VsEntry *entry)
{
    const char *origin = entry->awaits_origin ? vs_entry_origin(entry) : NULL;
    const VsEntry *parent = origin ? vs_queue_find(queue, origin) : NULL;

    /* Only an earlier entry, so that no two ever wait for each other. */
    return origin && ((parent && parent->number < entry->number && vs_entry_is_pending(parent)) ||
                      is_trained_elsewhere(queue, origin));
}

static VsEntry *copy_entry(const VsEntry *entry)
{
    g_autoptr(JsonObject) json = json_object_new();

    vs_entry_describe(entry, json);
    return vs_entry_parse(json);
}

static gboolean take(VsClaim *claim, VsQueue *queue, VsEntry *entry, GError **error)
{
    g_autofd int lock =
        vs_queue_lock(queue->project_folder, VS_LOCK_ENTRIES + entry->number, NULL, error);

    if (entry->resume && !entry->worker)
        entry->resumed_at = checkpoint_of(queue, entry);
    entry->state = VS_ENTRY_RUNNING;
    g_free(entry->worker);
    entry->worker = g_strdup_printf("%s:%d", g_get_host_name(), getpid());
    if (lock < 0 || !vs_queue_save(queue, error))
        return FALSE;
    claim->entry = copy_entry(entry);
    claim->lock = g_steal_fd(&lock);
    return TRUE;
}

VsClaimOutcome vs_claim_next(VsClaim *claim, const char *project_folder, const char *sweep,
                             GError **error)
{
    g_autoptr(VsQueue) queue = vs_queue_edit(project_folder, error);
    VsClaimOutcome otherwise = VS_CLAIM_NONE_LEFT;
    VsEntry *first = NULL;

    if (!queue)
        return VS_CLAIM_FAILED;
    for (guint i = queue->entries->len; i-- > 0;) {
        if (((const VsEntry *)queue->entries->pdata[i])->abandoned)
            count_death(queue, queue->entries->pdata[i]);
    }
    *claim = (VsClaim){.lock = -1, .place = 1};
    for (guint i = 0; i < queue->entries->len; i++) {
        VsEntry *entry = queue->entries->pdata[i];

        if (sweep && g_strcmp0(entry->sweep, sweep) != 0)
            continue;
        claim->count++;
        claim->place += !vs_entry_is_pending(entry) || entry->state == VS_ENTRY_RUNNING;
        if (first || !vs_entry_is_pending(entry))
            continue;
        /* The claim is asked too, in case the file was replaced under a worker. */
        if (vs_queue_is_locked(project_folder, VS_LOCK_ENTRIES + entry->number) ||
            is_trained_elsewhere(queue, entry->run))
            otherwise = sweep ? VS_CLAIM_LATER : otherwise;
        else if (origin_is_awaited(queue, entry))
            otherwise = VS_CLAIM_LATER;
        else
            first = entry;
    }
    if (!first)
        return otherwise;
    return take(claim, queue, first, error) ? VS_CLAIM_TAKEN : VS_CLAIM_FAILED;
}

gboolean vs_claim_end(VsClaim *claim, const char *project_folder, VsEntryState state,
                      const char *cause, GError **error)
{
    g_autoptr(VsQueue) queue = vs_queue_edit(project_folder, error);
    g_autoptr(VsEntry) claimed = g_steal_pointer(&claim->entry);
    VsEntry *entry = queue ? vs_queue_find(queue, claimed->run) : NULL;

    /* While no other worker can look, so that none takes the entry for abandoned. */
    g_clear_fd(&claim->lock, NULL);
    if (!entry || entry->number != claimed->number)
        return queue != NULL;
    entry->state = state;
    entry->deaths = 0;
    g_free(entry->cause);
    entry->cause = cause ? g_utf8_make_valid(cause, -1) : NULL;
    return vs_queue_save(queue, error);
}
