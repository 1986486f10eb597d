#include "app/project/run-watch.h"

#include "app/project/run-checkpoints.h"
#include "app/project/run-pushes.h"
#include "app/project/staging.h"

#include <gio/gio.h>

enum { INTERVAL_MS = 200 };

/* One run, as the reading thread knows it. */
typedef struct {
    VsCurveReader *curves;
    char *stamp, *measured_stamp;
    VsMeasured *measured;
    VsRunSnapshot *snapshot;
} Followed;

/* Belongs to the reading thread while a look is under way, and outlives a watch that goes. */
typedef struct {
    char *project_folder;
    GHashTable *followed; /* name to Followed */
} Reader;

struct _VsRunWatch {
    GObject parent_instance;
    Reader *reader;
    GPtrArray *runs;
    gboolean looked;
    GCancellable *cancellable;
    GSource *timer;
};

G_DEFINE_FINAL_TYPE(VsRunWatch, vs_run_watch, G_TYPE_OBJECT)

static guint changed_signal;

VsRunSnapshot *vs_run_snapshot_ref(VsRunSnapshot *snapshot)
{
    return g_atomic_rc_box_acquire(snapshot);
}

static void clear_measured(gpointer data)
{
    VsMeasured *measured = data;

    vs_run_monitor_free(measured->monitor);
    g_array_unref(measured->push_steps);
}

static void release_measured(VsMeasured *measured)
{
    g_atomic_rc_box_release_full(measured, clear_measured);
}

static void clear_snapshot(gpointer data)
{
    VsRunSnapshot *snapshot = data;

    g_free(snapshot->name);
    g_free(snapshot->folder);
    g_free(snapshot->message);
    g_free(snapshot->imported_from);
    g_clear_pointer(&snapshot->settings, vs_settings_free);
    vs_curves_free(snapshot->curves);
    g_ptr_array_unref(snapshot->changes);
    g_strfreev(snapshot->preview_sources);
    g_ptr_array_unref(snapshot->previews);
    g_array_unref(snapshot->checkpoints);
    release_measured(snapshot->measured);
    g_clear_pointer(&snapshot->record, vs_run_record_free);
}

void vs_run_snapshot_unref(VsRunSnapshot *snapshot)
{
    g_atomic_rc_box_release_full(snapshot, clear_snapshot);
}

const VsPreview *vs_run_snapshot_preview(const VsRunSnapshot *snapshot, int step)
{
    const VsPreview *found = NULL;

    for (guint i = 0; i < snapshot->previews->len; i++)
        if (!found || ((VsPreview *)snapshot->previews->pdata[i])->step <= step)
            found = snapshot->previews->pdata[i];
    return found;
}

static VsRunSnapshot *take_snapshot(const char *name, const char *folder, Followed *followed,
                                    gboolean locked)
{
    g_autoptr(GError) error = NULL;
    VsRunRecord *record = vs_run_record_read(folder, &error);
    g_autofree char *model = vs_run_model_path(folder);
    VsRunSnapshot *run = g_atomic_rc_box_new0(VsRunSnapshot);

    run->name = g_strdup(name);
    run->folder = g_strdup(folder);
    run->record = record;
    run->curves = vs_curve_reader_read(followed->curves);
    run->steps_done = run->curves->steps;
    run->seconds_left = -1;
    run->has_model = g_file_test(model, G_FILE_TEST_EXISTS);
    run->preview_sources = vs_preview_sources(folder);
    run->previews = vs_preview_list(folder);
    run->checkpoints = vs_checkpoint_steps(folder);
    run->measured = g_atomic_rc_box_acquire(followed->measured);
    if (!record) {
        run->state = VS_RUN_FAILED;
        run->message = g_strdup(error->message);
        run->changes = g_ptr_array_new();
        return run;
    }

    run->state = vs_run_true_state(record->state, locked);
    run->message = run->state == VS_RUN_FAILED ? g_strdup(record->message) : NULL;
    run->created = record->created;
    run->changes = g_ptr_array_ref(record->changes);
    if (record->imported_from) {
        run->imported = run->has_model = TRUE;
        run->imported_from = g_strdup(record->imported_from);
        run->imported_pictures = record->imported_pictures;
        return run;
    }
    run->settings = vs_run_settings_at(record, G_MAXINT);
    run->steps = vs_settings_integer(run->settings, "steps");
    if (run->curves->seconds_per_step > 0)
        run->seconds_left = MAX(run->steps - run->steps_done, 0) * run->curves->seconds_per_step;
    return run;
}

static char *stamp_run(const char *folder, gboolean locked)
{
    static const char *const parts[] = {".",           VS_RUN_CONFIG, VS_RUN_CHANGES,
                                        VS_RUN_STATUS, VS_RUN_CURVES, VS_RUN_PREVIEWS,
                                        VS_RUN_MONITOR};
    GString *stamp = g_string_new(locked ? "locked" : "free");

    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(folder, parts[i], NULL);
        g_autofree char *part = vs_path_stamp(path);
        g_string_append_printf(stamp, "/%s", part);
    }
    return g_string_free(stamp, FALSE);
}

static void free_followed(gpointer data)
{
    Followed *followed = data;

    vs_curve_reader_free(followed->curves);
    g_clear_pointer(&followed->snapshot, vs_run_snapshot_unref);
    release_measured(followed->measured);
    g_free(followed->stamp);
    g_free(followed->measured_stamp);
    g_free(followed);
}

static void follow_measured(Followed *followed, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, VS_RUN_MONITOR, NULL);
    g_autofree char *stamp = vs_path_stamp(path);

    if (!g_set_str(&followed->measured_stamp, stamp))
        return;
    g_clear_pointer(&followed->measured, release_measured);
    followed->measured = g_atomic_rc_box_new(VsMeasured);
    *followed->measured = (VsMeasured){vs_run_monitor_read(folder), vs_push_steps(folder)};
}

static VsRunSnapshot *follow(Reader *reader, const char *name)
{
    g_autofree char *folder = vs_run_folder(reader->project_folder, name);
    Followed *followed = g_hash_table_lookup(reader->followed, name);
    gboolean locked = vs_run_is_locked(folder);
    g_autofree char *stamp = stamp_run(folder, locked);

    if (!followed) {
        followed = g_new0(Followed, 1);
        followed->curves = vs_curve_reader_new(folder);
        g_hash_table_insert(reader->followed, g_strdup(name), followed);
    }
    if (g_set_str(&followed->stamp, stamp)) {
        g_clear_pointer(&followed->snapshot, vs_run_snapshot_unref);
        follow_measured(followed, folder);
        followed->snapshot = take_snapshot(name, folder, followed, locked);
    }
    return vs_run_snapshot_ref(followed->snapshot);
}

static gboolean is_gone(gpointer name, G_GNUC_UNUSED gpointer followed, gpointer names)
{
    return !g_strv_contains(names, name);
}

static int compare_ages(gconstpointer a, gconstpointer b)
{
    const VsRunSnapshot *first = a, *second = b;

    return (first->created > second->created) - (first->created < second->created);
}

static void look(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                 G_GNUC_UNUSED GCancellable *cancellable)
{
    Reader *reader = data;
    g_auto(GStrv) names = vs_run_list(reader->project_folder);
    GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify)vs_run_snapshot_unref);

    g_hash_table_foreach_remove(reader->followed, is_gone, names);
    for (char **name = names; *name; name++)
        g_ptr_array_add(runs, follow(reader, *name));
    g_ptr_array_sort_values(runs, compare_ages);
    g_task_return_pointer(task, runs, (GDestroyNotify)g_ptr_array_unref);
}

static void clear_reader(gpointer data)
{
    Reader *reader = data;

    g_free(reader->project_folder);
    g_hash_table_unref(reader->followed);
}

static void release_reader(gpointer reader)
{
    g_atomic_rc_box_release_full(reader, clear_reader);
}

static gboolean same_runs(const GPtrArray *a, const GPtrArray *b)
{
    return a->len == b->len &&
           (a->len == 0 || memcmp(a->pdata, b->pdata, a->len * sizeof(gpointer)) == 0);
}

static gboolean start_looking(gpointer data);

static void on_looked(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GPtrArray) runs = g_task_propagate_pointer(G_TASK(result), NULL);
    VsRunWatch *self = data;

    if (!runs) /* cancelled: the watch is gone */
        return;
    g_clear_pointer(&self->timer, g_source_unref);
    self->timer = g_timeout_source_new(INTERVAL_MS);
    g_source_set_callback(self->timer, start_looking, self, NULL);
    g_source_attach(self->timer, g_task_get_context(G_TASK(result)));
    if (self->looked && same_runs(runs, self->runs))
        return;
    self->looked = TRUE;
    g_ptr_array_unref(self->runs);
    self->runs = g_steal_pointer(&runs);
    g_signal_emit(self, changed_signal, 0);
}

static gboolean start_looking(gpointer data)
{
    VsRunWatch *self = data;
    g_autoptr(GTask) task = g_task_new(NULL, self->cancellable, on_looked, self);

    g_task_set_task_data(task, g_atomic_rc_box_acquire(self->reader), release_reader);
    g_task_run_in_thread(task, look);
    return G_SOURCE_REMOVE;
}

static void vs_run_watch_finalize(GObject *object)
{
    VsRunWatch *self = VS_RUN_WATCH(object);

    g_cancellable_cancel(self->cancellable);
    g_object_unref(self->cancellable);
    if (self->timer)
        g_source_destroy(self->timer);
    g_clear_pointer(&self->timer, g_source_unref);
    release_reader(self->reader);
    g_ptr_array_unref(self->runs);
    G_OBJECT_CLASS(vs_run_watch_parent_class)->finalize(object);
}

static void vs_run_watch_class_init(VsRunWatchClass *class)
{
    G_OBJECT_CLASS(class)->finalize = vs_run_watch_finalize;
    changed_signal = g_signal_new("changed", VS_TYPE_RUN_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void vs_run_watch_init(VsRunWatch *self)
{
    self->reader = g_atomic_rc_box_new0(Reader);
    self->reader->followed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_followed);
    self->runs = g_ptr_array_new();
    self->cancellable = g_cancellable_new();
}

VsRunWatch *vs_run_watch_new(const char *project_folder)
{
    VsRunWatch *self = g_object_new(VS_TYPE_RUN_WATCH, NULL);

    self->reader->project_folder = g_strdup(project_folder);
    start_looking(self);
    return self;
}

GPtrArray *vs_run_watch_runs(VsRunWatch *self)
{
    return self->runs;
}

VsRunSnapshot *vs_run_watch_find(VsRunWatch *self, const char *name)
{
    for (guint i = 0; i < self->runs->len; i++) {
        VsRunSnapshot *run = self->runs->pdata[i];
        if (g_strcmp0(run->name, name) == 0)
            return run;
    }
    return NULL;
}
