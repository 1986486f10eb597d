#include "ui/model/score-watch.h"

#include "app/project/staging.h"
#include "ui/model/work.h"
#include "ui/widgets.h"

/* A look at a large project takes long, so the rest after it grows with it. */
enum { SHORTEST_REST_MS = 2000, REST_PER_LOOK = 20 };

struct _VsScoreWatch {
    GObject parent_instance;
    VsStudy *study;
    GtkWidget *page;

    VsProjectSnapshot *snapshot;
    VsRunSnapshot *run;
    VsRunScores found;
    char *stamp; /* differs whenever `found` would */
    GCancellable *looking;
    guint timer;
};

G_DEFINE_FINAL_TYPE(VsScoreWatch, vs_score_watch, G_TYPE_OBJECT)

static guint changed_signal;

typedef struct {
    VsProject *project;
    VsProjectSnapshot *snapshot;
    VsRunSnapshot *run;
    char *stamp; /* first the old one */
    gboolean changed;
    gint64 started;
    VsRunScores found;
} Look;

static void clear_found(VsRunScores *found)
{
    g_clear_pointer(&found->basis, vs_basis_unref);
    g_clear_pointer(&found->frames, g_ptr_array_unref);
    g_clear_pointer(&found->steps, g_array_unref);
    g_clear_pointer(&found->scores, vs_scores_unref);
    g_clear_error(&found->lack);
}

static char *stamp_of(const Look *look)
{
    const VsRunScores *found = &look->found;
    if (!found->basis)
        return g_strdup(found->lack->message);

    g_autofree char *path = vs_scores_path(vs_project_folder(look->project), look->run->name);
    g_autofree char *file = vs_path_stamp(path);
    GString *stamp = g_string_new(found->basis->identity);
    g_string_append_printf(stamp, " %s %d %u", file, found->basis->segmenter->state,
                           found->frames->len);
    for (guint i = 0; i < found->steps->len; i++)
        g_string_append_printf(stamp, " %d", g_array_index(found->steps, int, i));
    return g_string_free(stamp, FALSE);
}

static gboolean take_look(gpointer request, G_GNUC_UNUSED GError **error)
{
    Look *look = request;
    VsRunScores *found = &look->found;
    g_autoptr(VsTranslations) translations =
        vs_translations_open_any(NULL, look->run->folder, VS_NEWEST_MODEL, &found->lack);
    if (translations)
        found->basis = vs_basis_new(look->project, look->snapshot, look->run->name, translations,
                                    &found->lack);
    if (found->basis) {
        const GPtrArray *frames = look->snapshot->domains[found->basis->source].frames;
        found->steps = vs_translations_steps(look->run->folder);
        found->frames = g_ptr_array_new();
        for (guint i = 0; i < frames->len; i++)
            if (vs_translations_has(translations, frames->pdata[i]))
                g_ptr_array_add(found->frames, frames->pdata[i]);
    }
    g_autofree char *stamp = stamp_of(look);
    look->changed = g_set_str(&look->stamp, stamp);
    if (look->changed && found->basis)
        found->scores = vs_scores_read_for(found->basis, vs_project_folder(look->project),
                                           look->run->name, &found->lack);
    return TRUE;
}

static void on_rested(gpointer data)
{
    VsScoreWatch *self = data;
    self->timer = 0;
    vs_score_watch_look(self);
}

static void on_looked(gpointer owner, gpointer request, G_GNUC_UNUSED const GError *error)
{
    VsScoreWatch *self = owner;
    Look *look = request;
    gint64 took = (g_get_monotonic_time() - look->started) / G_TIME_SPAN_MILLISECOND;
    self->timer = g_timeout_add_once(MAX(SHORTEST_REST_MS, REST_PER_LOOK * took), on_rested, self);
    if (!look->changed)
        return;
    VsRunScores old = self->found;
    self->found = look->found;
    look->found = old;
    g_set_str(&self->stamp, look->stamp);
    g_signal_emit(self, changed_signal, 0);
}

static void clear_look(gpointer request)
{
    Look *look = request;
    clear_found(&look->found);
    vs_project_unref(look->project);
    vs_project_snapshot_unref(look->snapshot);
    vs_run_snapshot_unref(look->run);
    g_free(look->stamp);
}

static void stop(VsScoreWatch *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    vs_work_cancel(&self->looking);
}

void vs_score_watch_look(VsScoreWatch *self)
{
    static const VsWorkKind work = {take_look, on_looked, clear_look, FALSE};
    stop(self);
    if (!self->run || !gtk_widget_get_mapped(self->page))
        return;
    Look *look = g_new0(Look, 1);
    *look = (Look){.project = vs_project_ref(vs_study_project(self->study)),
                   .snapshot = vs_project_snapshot_ref(self->snapshot),
                   .run = vs_run_snapshot_ref(self->run),
                   .stamp = g_strdup(self->stamp),
                   .started = g_get_monotonic_time()};
    vs_work_start(&work, self, &self->looking, look);
}

static int newest_preview_step(const VsRunSnapshot *run)
{
    guint count = run->previews->len;
    return count ? ((const VsPreview *)g_ptr_array_index(run->previews, count - 1))->step : 0;
}

/* A run writes its model with its previews, and whenever it pauses or ends. */
static gboolean may_have_new_model(const VsRunSnapshot *old, const VsRunSnapshot *run)
{
    return old->state != run->state || newest_preview_step(old) != newest_preview_step(run);
}

static void follow_study(VsScoreWatch *self)
{
    if (!self->study || !gtk_widget_get_mapped(self->page))
        return;
    VsRunSnapshot *run = vs_run_item_usable(vs_study_selected_run(self->study));
    VsProjectSnapshot *snapshot = vs_study_snapshot(self->study);
    g_autoptr(VsRunSnapshot) old = self->run;
    g_autoptr(VsProjectSnapshot) old_snapshot = self->snapshot;
    self->run = run ? vs_run_snapshot_ref(run) : NULL;
    self->snapshot = vs_project_snapshot_ref(snapshot);

    gboolean same = run && old && g_str_equal(run->folder, old->folder) && snapshot == old_snapshot;
    if (!same) {
        clear_found(&self->found);
        g_clear_pointer(&self->stamp, g_free);
        g_signal_emit(self, changed_signal, 0);
    }
    if (!same || may_have_new_model(old, run) || !(self->timer || self->looking))
        vs_score_watch_look(self);
}

static void vs_score_watch_dispose(GObject *object)
{
    VsScoreWatch *self = VS_SCORE_WATCH(object);
    stop(self);
    clear_found(&self->found);
    g_clear_pointer(&self->stamp, g_free);
    g_clear_pointer(&self->run, vs_run_snapshot_unref);
    g_clear_pointer(&self->snapshot, vs_project_snapshot_unref);
    g_clear_object(&self->study);
    G_OBJECT_CLASS(vs_score_watch_parent_class)->dispose(object);
}

static void vs_score_watch_class_init(VsScoreWatchClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = vs_score_watch_dispose;
    changed_signal = vs_signal_new(klass, "changed", 0);
}

static void vs_score_watch_init(G_GNUC_UNUSED VsScoreWatch *self)
{
}

VsScoreWatch *vs_score_watch_new(VsStudy *study, GtkWidget *page)
{
    VsScoreWatch *self = g_object_new(VS_TYPE_SCORE_WATCH, NULL);
    GCallback follow = G_CALLBACK(follow_study);
    self->study = g_object_ref(study);
    self->page = page;
    g_signal_connect_object(page, "map", follow, self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(page, "unmap", G_CALLBACK(stop), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(study, "runs-changed", follow, self, G_CONNECT_SWAPPED);
    g_signal_connect_object(study, "data-changed", follow, self, G_CONNECT_SWAPPED);
    return self;
}

VsStudy *vs_score_watch_study(VsScoreWatch *self)
{
    return self->study;
}

const VsRunScores *vs_score_watch_get(VsScoreWatch *self)
{
    return &self->found;
}
