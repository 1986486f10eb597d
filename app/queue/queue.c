#include "app/queue/queue.h"

#include "app/project/document.h"
#include "app/project/staging.h"
#include "app/queue/locks.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

#define QUEUE_FILE "queue.json"

static gboolean add_stored(VsQueue *queue, JsonObject *json)
{
    VsEntry *entry = vs_entry_parse(json);

    if (!entry)
        return FALSE;
    g_ptr_array_add(queue->entries, entry);
    /* A killed worker leaves "running" behind, and only its claim tells the truth. */
    if (entry->state == VS_ENTRY_RUNNING &&
        !vs_queue_is_locked(queue->project_folder, VS_LOCK_ENTRIES + entry->number)) {
        entry->state = VS_ENTRY_INTERRUPTED;
        entry->abandoned = TRUE;
    }
    return entry->number < queue->next_number && vs_queue_find(queue, entry->run) == entry;
}

static char *path_of(const char *project_folder)
{
    g_autofree char *folder = vs_queue_folder(project_folder);

    return g_build_filename(folder, QUEUE_FILE, NULL);
}

char *vs_queue_stamp(const char *project_folder)
{
    g_autofree char *path = path_of(project_folder);

    return vs_path_stamp(path);
}

VsQueue *vs_queue_read(const char *project_folder, GError **error)
{
    g_autofree char *folder = vs_queue_folder(project_folder);
    g_autofree char *path = path_of(project_folder);
    g_autoptr(VsQueue) queue = g_new(VsQueue, 1);

    *queue = (VsQueue){g_strdup(project_folder),
                       g_ptr_array_new_with_free_func((GDestroyNotify)vs_entry_free), 0, -1};
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&queue);

    g_autoptr(JsonObject) document = vs_document_read(folder, QUEUE_FILE, error);

    if (!document)
        return NULL;
    queue->next_number = vs_json_count(document, "next_number");

    g_autoptr(GPtrArray) stored = vs_json_objects(document, "entries");
    gboolean whole = stored && stored->len <= VS_QUEUE_MAX_ENTRIES && queue->next_number >= 0 &&
                     queue->next_number < G_MAXINT;

    for (guint i = 0; whole && i < stored->len; i++)
        whole = add_stored(queue, stored->pdata[i]);
    return whole || vs_document_damaged(folder, QUEUE_FILE, error) ? g_steal_pointer(&queue) : NULL;
}

VsQueue *vs_queue_edit(const char *project_folder, GError **error)
{
    g_autofd int lock = vs_queue_lock(project_folder, VS_LOCK_EDITING, NULL, error);
    VsQueue *queue = lock >= 0 ? vs_queue_read(project_folder, error) : NULL;

    if (queue)
        queue->lock = g_steal_fd(&lock);
    return queue;
}

void vs_queue_describe(const VsQueue *queue, JsonObject *json)
{
    JsonArray *entries = vs_json_add_array(json, "entries");

    for (guint i = 0; i < queue->entries->len; i++)
        vs_entry_describe(queue->entries->pdata[i], vs_json_add_element(entries));
}

gboolean vs_queue_save(const VsQueue *queue, GError **error)
{
    g_return_val_if_fail(queue->lock >= 0, FALSE);

    g_autofree char *folder = vs_queue_folder(queue->project_folder);
    g_autoptr(JsonObject) document = vs_document_new("verisim-queue");

    json_object_set_int_member(document, "next_number", queue->next_number);
    vs_queue_describe(queue, document);
    return vs_document_write(document, folder, QUEUE_FILE, error);
}

void vs_queue_free(VsQueue *queue)
{
    g_clear_fd(&queue->lock, NULL);
    g_ptr_array_unref(queue->entries);
    g_free(queue->project_folder);
    g_free(queue);
}

VsEntry *vs_queue_find(const VsQueue *queue, const char *run)
{
    for (guint i = 0; i < queue->entries->len; i++) {
        VsEntry *entry = queue->entries->pdata[i];

        if (g_str_equal(entry->run, run))
            return entry;
    }
    return NULL;
}

guint vs_queue_count(const VsQueue *queue, VsEntryState state)
{
    guint count = 0;

    for (guint i = 0; i < queue->entries->len; i++)
        count += ((const VsEntry *)queue->entries->pdata[i])->state == state;
    return count;
}

static VsEntry *require(const VsQueue *queue, const char *run, GError **error)
{
    VsEntry *entry = vs_queue_find(queue, run);

    if (!entry)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The queue has no run “%s”"), vs_file_label(run));
    return entry;
}

gboolean vs_queue_append(VsQueue *queue, VsEntry *entry, GError **error)
{
    g_autoptr(VsEntry) added = entry;
    VsEntry *earlier = vs_queue_find(queue, added->run);

    if (earlier && vs_entry_is_pending(earlier))
        return vs_fail(error, VS_ERROR_FAILED, _("The run %s is in the queue already"), added->run);
    if (!earlier && queue->entries->len >= VS_QUEUE_MAX_ENTRIES)
        return vs_fail(error, VS_ERROR_FAILED,
                       _("A queue has at most %d entries. Clear the finished ones"),
                       VS_QUEUE_MAX_ENTRIES);
    if (earlier && g_str_equal(earlier->ticket, added->ticket) && !added->sweep)
        added->sweep = g_strdup(earlier->sweep);
    g_ptr_array_remove(queue->entries, earlier);
    added->number = queue->next_number++;
    g_ptr_array_add(queue->entries, g_steal_pointer(&added));
    return TRUE;
}

gboolean vs_queue_move(VsQueue *queue, const char *run, guint place, GError **error)
{
    VsEntry *entry = require(queue, run, error);
    guint now = 0;

    if (!entry)
        return FALSE;
    g_ptr_array_find(queue->entries, entry, &now);
    g_ptr_array_steal_index(queue->entries, now);
    g_ptr_array_insert(queue->entries, (int)MIN(place, queue->entries->len), entry);
    return TRUE;
}

gboolean vs_queue_remove(VsQueue *queue, const char *run, GError **error)
{
    VsEntry *entry = require(queue, run, error);

    if (entry && entry->state == VS_ENTRY_RUNNING)
        return vs_fail(error, VS_ERROR_FAILED, _("The run %s is being trained. Stop it first"),
                       run);
    return entry && g_ptr_array_remove(queue->entries, entry);
}

static void wait_again(VsEntry *entry)
{
    if (entry->state != VS_ENTRY_FAILED && entry->state != VS_ENTRY_STOPPED)
        return;
    entry->state = VS_ENTRY_WAITING;
    g_clear_pointer(&entry->cause, g_free);
}

gboolean vs_queue_retry(VsQueue *queue, const char *run, GError **error)
{
    for (guint i = 0; !run && i < queue->entries->len; i++)
        wait_again(queue->entries->pdata[i]);
    if (!run)
        return TRUE;

    VsEntry *entry = require(queue, run, error);

    if (!entry)
        return FALSE;
    wait_again(entry);
    return entry->state != VS_ENTRY_FINISHED ||
           vs_fail(error, VS_ERROR_FAILED,
                   _("The run %s is finished, so there is nothing to retry"), run);
}

void vs_queue_clear_finished(VsQueue *queue)
{
    for (guint i = queue->entries->len; i-- > 0;) {
        if (((const VsEntry *)queue->entries->pdata[i])->state == VS_ENTRY_FINISHED)
            g_ptr_array_remove_index(queue->entries, i);
    }
}
