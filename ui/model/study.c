#include "ui/model/study.h"

#include "ui/model/job-slot.h"
#include "ui/queue/queue-model.h"
#include "ui/widgets.h"

struct _VsStudy {
    GObject parent_instance;
    VsEngine *engine;
    VsProject *project;
    VsProjectSnapshot *snapshot;
    gboolean saving;

    VsJob *probing; /* first the doctor, then the estimate */
    VsJob *doctor;  /* once it has succeeded */
    double paper_seconds;

    VsRunWatch *watch;
    GListStore *runs;
    GtkSingleSelection *selection;
    gboolean runs_known;
    gboolean default_run_wanted;
    gboolean updating; /* choosers move their own selection when the list changes */
    char *last_trained;
    char *awaited; /* the run to select once it is there */
};

G_DEFINE_FINAL_TYPE(VsStudy, vs_study, G_TYPE_OBJECT)

enum { DATA_CHANGED, RUNS_CHANGED, NOTE, TRAINING_ENDED, SAVING_ENDED, N_SIGNALS };
static guint signals[N_SIGNALS];

static const char REFRESH_KEY[] = "vs-study-refresh";
static const char RUN_KEY[] = "vs-study-run"; /* of a job: its VsRunItem */

static guint count_runs(VsStudy *self)
{
    return g_list_model_get_n_items(G_LIST_MODEL(self->runs));
}

static VsRunItem *run_at(VsStudy *self, guint position)
{
    g_autoptr(VsRunItem) item = g_list_model_get_item(G_LIST_MODEL(self->runs), position);
    return item; /* the list keeps it */
}

static void select_run(VsStudy *self, VsRunItem *item)
{
    guint position = 0;
    if (g_list_store_find(self->runs, item, &position))
        gtk_single_selection_set_selected(self->selection, position);
}

static void select_awaited(VsStudy *self)
{
    VsRunItem *item = self->awaited ? vs_study_find_run(self, self->awaited) : NULL;
    if (item) {
        g_clear_pointer(&self->awaited, g_free);
        select_run(self, item);
    }
}

static VsRunItem *append_run(VsStudy *self, const char *name)
{
    g_autoptr(VsRunItem) item = vs_run_item_new(name);
    g_list_store_append(self->runs, item);
    return item; /* the list keeps it */
}

static void announce_runs(VsStudy *self)
{
    if (!self->updating)
        g_signal_emit(self, signals[RUNS_CHANGED], 0);
}

static void arrange_runs(VsStudy *self)
{
    guint count = count_runs(self);
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(VsTreeRun));
    for (guint i = 0; i < count; i++)
        g_array_append_vals(nodes, &(VsTreeRun){run_at(self, i)->name, &run_at(self, i)->lineage},
                            1);
    g_autoptr(GArray) rows = vs_run_tree((const VsTreeRun *)nodes->data, count);

    g_autoptr(GPtrArray) arranged = g_ptr_array_new_with_free_func(g_object_unref);
    gboolean moved = FALSE;
    for (guint i = 0; i < count; i++) {
        const VsTreeRow *row = &g_array_index(rows, VsTreeRow, i);
        VsRunItem *item = run_at(self, row->run);
        VsRunItem *parent = row->parent >= 0 ? run_at(self, row->parent) : NULL;
        g_set_object(&item->parent, parent);
        item->depth = row->depth;
        g_ptr_array_add(arranged, g_object_ref(item));
        moved |= row->run != i;
    }
    if (!moved)
        return;
    VsRunItem *selected = vs_study_selected_run(self);
    g_list_store_splice(self->runs, 0, count, arranged->pdata, count);
    select_run(self, selected);
}

static void update_runs(VsStudy *self)
{
    self->updating = TRUE;
    GPtrArray *snapshots = vs_run_watch_runs(self->watch);
    for (guint i = 0; i < snapshots->len; i++) {
        const VsRunSnapshot *run = g_ptr_array_index(snapshots, i);
        if (vs_study_find_run(self, run->name))
            continue;
        VsRunItem *item = append_run(self, run->name);
        if (self->last_trained ? g_str_equal(run->name, self->last_trained) : !self->runs_known)
            select_run(self, item);
    }
    select_awaited(self);
    for (guint i = count_runs(self); i-- > 0;) {
        VsRunItem *item = run_at(self, i);
        vs_run_item_update(item, vs_run_watch_find(self->watch, item->name));
        if (!item->snapshot && !item->job)
            g_list_store_remove(self->runs, i);
    }
    arrange_runs(self);
    self->updating = FALSE;
}

static void refresh_runs(VsStudy *self)
{
    update_runs(self);
    announce_runs(self);
}

static void on_watch_changed(VsStudy *self)
{
    update_runs(self);
    self->runs_known = TRUE;
    if (self->default_run_wanted)
        vs_study_train_default(self);
    announce_runs(self);
}

static void on_estimated(gpointer owner, VsJob *job)
{
    VsStudy *self = owner;
    self->paper_seconds = vs_job_error(job) ? 0 : vs_estimate_job_result(job);
    announce_runs(self);
}

static void on_examined(gpointer owner, VsJob *job)
{
    VsStudy *self = owner;
    if (vs_job_error(job)) {
        g_signal_emit(self, signals[NOTE], 0, vs_job_error(job)->message);
        return;
    }
    self->doctor = g_object_ref(job);
    g_autoptr(VsSettings) paper = vs_settings_new(NULL, "paper", NULL);
    vs_job_slot_start(&self->probing, vs_estimate_job_new(self->engine, paper), on_estimated, self);
    announce_runs(self);
}

static void on_trained(gpointer owner, VsJob *job)
{
    g_autoptr(VsStudy) self = g_object_ref(owner); /* a listener may close the project */
    VsRunItem *item = g_object_get_data(G_OBJECT(job), RUN_KEY);
    item->wish = VS_WISH_STOP;
    item->left_at = vs_train_job_result(job)->steps_done;
    refresh_runs(self);
    const GError *error = vs_job_was_cancelled(job) ? NULL : vs_job_error(job);
    g_signal_emit(self, signals[TRAINING_ENDED], 0, error ? error->message : NULL);
}

static void on_job_note(VsStudy *self, const char *text, GObject *job)
{
    const VsRunItem *item = g_object_get_data(job, RUN_KEY);
    g_ptr_array_insert(item->notes, 0, g_strdup(text));
    g_signal_emit(self, signals[NOTE], 0, text);
    announce_runs(self);
}

static void vs_study_dispose(GObject *object)
{
    VsStudy *self = VS_STUDY(object);
    for (guint i = 0; self->runs && i < count_runs(self); i++)
        vs_job_slot_abandon(&run_at(self, i)->job);
    vs_job_slot_abandon(&self->probing);
    g_clear_object(&self->doctor);
    g_clear_object(&self->watch);
    g_clear_object(&self->selection);
    g_clear_object(&self->runs);
    g_clear_object(&self->engine);
    g_clear_pointer(&self->snapshot, vs_project_snapshot_unref);
    g_clear_pointer(&self->project, vs_project_unref);
    g_clear_pointer(&self->last_trained, g_free);
    g_clear_pointer(&self->awaited, g_free);
    G_OBJECT_CLASS(vs_study_parent_class)->dispose(object);
}

static void vs_study_class_init(VsStudyClass *klass)
{
    G_OBJECT_CLASS(klass)->dispose = vs_study_dispose;
    signals[DATA_CHANGED] = vs_signal_new(klass, "data-changed", 0);
    signals[RUNS_CHANGED] = vs_signal_new(klass, "runs-changed", 0);
    signals[NOTE] = vs_signal_new(klass, "note", 1);
    signals[TRAINING_ENDED] = vs_signal_new(klass, "training-ended", 1);
    signals[SAVING_ENDED] = vs_signal_new(klass, "saving-ended", 1);
}

static void vs_study_init(VsStudy *self)
{
    self->runs = g_list_store_new(VS_TYPE_RUN_ITEM);
    self->selection = gtk_single_selection_new(G_LIST_MODEL(g_object_ref(self->runs)));
    g_signal_connect_object(self->selection, "notify::selected", G_CALLBACK(announce_runs), self,
                            G_CONNECT_SWAPPED);
}

VsStudy *vs_study_new(VsEngine *engine, VsProject *project, VsProjectSnapshot *snapshot)
{
    VsStudy *self = g_object_new(VS_TYPE_STUDY, NULL);
    self->engine = g_object_ref(engine);
    self->project = vs_project_ref(project);
    self->snapshot = vs_project_snapshot_ref(snapshot);
    self->watch = vs_run_watch_new(vs_project_folder(project));
    g_signal_connect_object(self->watch, "changed", G_CALLBACK(on_watch_changed), self,
                            G_CONNECT_SWAPPED);
    vs_job_slot_start(&self->probing, vs_doctor_job_new(engine), on_examined, self);
    return self;
}

static void refresh_if_shown(GtkWidget *page)
{
    void (*refresh)(GtkWidget *) = g_object_get_data(G_OBJECT(page), REFRESH_KEY);
    if (gtk_widget_get_mapped(page))
        refresh(page);
}

void vs_study_follow(VsStudy *self, GtkWidget *page, void (*refresh)(GtkWidget *page))
{
    GCallback handler = G_CALLBACK(refresh_if_shown);
    g_object_set_data(G_OBJECT(page), REFRESH_KEY, (gpointer)refresh);
    g_signal_connect_after(page, "map", handler, NULL);
    g_signal_connect_object(self, "runs-changed", handler, page, G_CONNECT_SWAPPED);
    g_signal_connect_object(self, "data-changed", handler, page, G_CONNECT_SWAPPED);
}

VsEngine *vs_study_engine(VsStudy *self)
{
    return self->engine;
}

VsProject *vs_study_project(VsStudy *self)
{
    return self->project;
}

const char *vs_study_folder(VsStudy *self)
{
    return vs_project_folder(self->project);
}

VsProjectSnapshot *vs_study_snapshot(VsStudy *self)
{
    return self->snapshot;
}

void vs_study_set_snapshot(VsStudy *self, VsProjectSnapshot *snapshot)
{
    g_autoptr(VsProjectSnapshot) old = self->snapshot;
    self->snapshot = vs_project_snapshot_ref(snapshot);
    g_signal_emit(self, signals[DATA_CHANGED], 0);
}

void vs_study_set_saving(VsStudy *self, gboolean saving, const char *failure)
{
    gboolean ended = self->saving && !saving;
    self->saving = saving;
    if (ended)
        g_signal_emit(self, signals[SAVING_ENDED], 0, failure);
}

gboolean vs_study_is_saving(VsStudy *self)
{
    return self->saving;
}

const VsDoctorReport *vs_study_machine(VsStudy *self)
{
    return self->doctor ? vs_doctor_job_result(self->doctor) : NULL;
}

double vs_study_paper_seconds(VsStudy *self)
{
    return self->paper_seconds;
}

GtkSingleSelection *vs_study_runs(VsStudy *self)
{
    return self->selection;
}

gboolean vs_study_has_both_domains(VsStudy *self)
{
    const VsDomainContent *domains = self->snapshot->domains;
    return domains[VS_SYNTHETIC].frames->len > 0 && domains[VS_REAL].frames->len > 0;
}

VsRunItem *vs_study_find_run(VsStudy *self, const char *name)
{
    for (guint i = 0; i < count_runs(self); i++)
        if (g_str_equal(run_at(self, i)->name, name))
            return run_at(self, i);
    return NULL;
}

VsRunItem *vs_study_selected_run(VsStudy *self)
{
    return gtk_single_selection_get_selected_item(self->selection);
}

void vs_study_select_run(VsStudy *self, const char *name)
{
    g_set_str(&self->awaited, name);
    select_awaited(self);
}

VsRunItem *vs_study_training_run(VsStudy *self)
{
    VsRunItem *item = vs_study_selected_run(self);
    for (guint i = 0; i < count_runs(self) && !(item && item->job); i++)
        item = run_at(self, i);
    return item && item->job ? item : NULL;
}

void vs_study_compare(VsStudy *self, VsRunItem *item, gboolean compared)
{
    item->compared = compared;
    refresh_runs(self);
}

char *vs_study_free_run_name(VsStudy *self, const char *stem)
{
    for (guint number = stem ? 1 : count_runs(self) + 1;; number++) {
        g_autofree char *name = g_strdup_printf("%s-%u", stem ? stem : "run", number);
        if (!vs_study_find_run(self, name) && !vs_queue_model_has(vs_queue_model_of(self), name))
            return g_steal_pointer(&name);
    }
}

static void follow_chooser(GObject *chooser, G_GNUC_UNUSED GParamSpec *pspec, VsStudy *self)
{
    guint position = GTK_INVALID_LIST_POSITION;
    g_object_get(chooser, "selected", &position, NULL);
    if (!self->updating && position != GTK_INVALID_LIST_POSITION)
        gtk_single_selection_set_selected(self->selection, position);
}

static void lead_chooser(VsStudy *self, GObject *chooser)
{
    g_object_set(chooser, "selected", gtk_single_selection_get_selected(self->selection), NULL);
}

void vs_study_bind_chooser(VsStudy *self, gpointer chooser)
{
    GtkExpression *name = gtk_property_expression_new(VS_TYPE_RUN_ITEM, NULL, "name");
    g_autoptr(GtkListItemFactory) chosen =
        gtk_builder_list_item_factory_new_from_resource(NULL, VS_RESOURCE("run-name.ui"));
    g_autoptr(GtkListItemFactory) listed =
        gtk_builder_list_item_factory_new_from_resource(NULL, VS_RESOURCE("run-row.ui"));
    g_object_set(chooser, "expression", name, "factory", chosen, "list-factory", listed, "model",
                 self->runs, NULL);
    gtk_expression_unref(name);
    lead_chooser(self, chooser);
    g_signal_connect_object(chooser, "notify::selected", G_CALLBACK(follow_chooser), self,
                            G_CONNECT_DEFAULT);
    g_signal_connect_object(self, "runs-changed", G_CALLBACK(lead_chooser), chooser,
                            G_CONNECT_DEFAULT);
}

/* Until its folder says so, a new run takes its place in the tree from the request. */
static void adopt(VsStudy *self, VsRunItem *item, const VsTrainRequest *request)
{
    const char *name = request->from ? request->from : request->replay;
    VsRunItem *parent = name ? vs_study_find_run(self, name) : NULL;
    if (!parent || item->snapshot)
        return;
    item->lineage = (VsLineage){.origin = request->from ? VS_ORIGIN_FORK : VS_ORIGIN_REPLAY,
                                .parent = g_strdup(name),
                                .parent_id = g_strdup(parent->lineage.id)};
    if (request->from)
        item->compared = parent->compared = TRUE;
}

void vs_study_train(VsStudy *self, VsTrainRequest request)
{
    VsRunItem *item = vs_study_find_run(self, request.run);
    g_return_if_fail(!item || !item->job);

    self->updating = TRUE;
    item = item ? item : append_run(self, request.run);
    item->wish = VS_WISH_TRAIN;
    g_ptr_array_set_size(item->notes, 0);
    adopt(self, item, &request);
    g_set_str(&self->last_trained, request.run);

    request.project = vs_study_folder(self);
    VsJob *job = vs_train_job_new(self->engine, &request);
    g_object_set_data_full(G_OBJECT(job), RUN_KEY, g_object_ref(item), g_object_unref);
    g_signal_connect_object(job, "note", G_CALLBACK(on_job_note), self, G_CONNECT_SWAPPED);
    vs_job_slot_start(&item->job, job, on_trained, self);
    select_run(self, item);
    refresh_runs(self);
}

void vs_study_train_default(VsStudy *self)
{
    self->default_run_wanted = !self->runs_known;
    g_autofree char *name = vs_study_free_run_name(self, NULL);
    if (self->runs_known)
        vs_study_train(self, (VsTrainRequest){.run = name});
}

static void fail_order(VsStudy *self, VsRunItem *item, const char *cause)
{
    item->failed_orders++;
    g_signal_emit(self, signals[NOTE], 0, cause);
    announce_runs(self);
}

static void on_answered(VsStudy *self, G_GNUC_UNUSED int step, const char *failure,
                        VsRemote *remote)
{
    for (guint i = 0; failure && self->runs && i < count_runs(self); i++) {
        if (run_at(self, i)->remote == remote) {
            run_at(self, i)->wish = VS_WISH_NONE;
            fail_order(self, run_at(self, i), failure);
            refresh_runs(self);
            return;
        }
    }
}

static VsRemote *remote_of(VsStudy *self, VsRunItem *item)
{
    if (!item->remote) {
        item->remote = vs_remote_new(item->snapshot->folder);
        g_signal_connect_object(item->remote, "answered", G_CALLBACK(on_answered), self,
                                G_CONNECT_SWAPPED);
    }
    return item->remote;
}

void vs_study_steer(VsStudy *self, VsRunItem *item, VsRunWish wish)
{
    static const VsAction actions[] = {[VS_WISH_TRAIN] = VS_ACTION_CONTINUE,
                                       [VS_WISH_PAUSE] = VS_ACTION_PAUSE,
                                       [VS_WISH_STOP] = VS_ACTION_STOP};
    item->wish = wish;
    item->left_at = G_MAXINT;
    if (!item->job)
        vs_remote_act(remote_of(self, item), actions[wish]);
    else if (wish == VS_WISH_STOP)
        vs_job_cancel(item->job);
    else
        vs_train_job_set_paused(item->job, wish == VS_WISH_PAUSE);
    refresh_runs(self);
}

void vs_study_change(VsStudy *self, VsRunItem *item, const char *setting, const char *text)
{
    g_autoptr(GError) error = NULL;
    if (item->job ? !vs_train_job_change(item->job, setting, text, &error)
                  : !vs_remote_change(remote_of(self, item), setting, text, &error))
        fail_order(self, item, error->message);
}

void vs_study_stop_training(VsStudy *self)
{
    for (guint i = 0; i < count_runs(self); i++) {
        if (run_at(self, i)->job) {
            run_at(self, i)->wish = VS_WISH_STOP;
            vs_job_cancel(run_at(self, i)->job);
        }
    }
    refresh_runs(self);
}
