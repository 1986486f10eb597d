#include "ui/queue/queue-list.h"

#include <glib/gi18n-lib.h>

#include "ui/queue/entry-row.h"
#include "ui/queue/queue-model.h"
#include "ui/shortcuts.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsQueueList {
    GtkBox parent_instance;
    GtkLabel *summary, *note, *details;
    GtkWidget *start_button, *stop_button, *scroller;
    AdwStatusPage *empty;
    GtkListView *list;
    GtkSingleSelection *selection;
    GtkStringList *names;

    VsStudy *study;
    VsQueueModel *model;
    GPtrArray *items; /* the GtkListItems that are bound */
};

G_DEFINE_FINAL_TYPE(VsQueueList, vs_queue_list, GTK_TYPE_BOX)

static const VsEntry *entry_named(VsQueueList *self, GtkStringObject *name)
{
    const VsQueue *queue = self->study ? vs_queue_model_queue(self->model) : NULL;
    return queue && name ? vs_queue_find(queue, gtk_string_object_get_string(name)) : NULL;
}

static const VsEntry *selected_entry(VsQueueList *self)
{
    return entry_named(self, gtk_single_selection_get_selected_item(self->selection));
}

static void show_item(GtkListItem *item, VsQueueList *self)
{
    const VsEntry *entry = entry_named(self, gtk_list_item_get_item(item));
    const VsRunItem *run = entry ? vs_study_find_run(self->study, entry->run) : NULL;
    if (entry)
        vs_entry_row_show(VS_ENTRY_ROW(gtk_list_item_get_child(item)), entry,
                          run ? run->snapshot : NULL);
}

static void on_setup(G_GNUC_UNUSED VsQueueList *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(VS_TYPE_ENTRY_ROW, NULL));
}

static void on_bind(VsQueueList *self, GtkListItem *item)
{
    g_ptr_array_add(self->items, item);
    show_item(item, self);
}

static void on_unbind(VsQueueList *self, GtkListItem *item)
{
    g_ptr_array_remove_fast(self->items, item);
}

static void enable(VsQueueList *self, const char *action, gboolean enabled)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), action, enabled);
}

static void show_selected(VsQueueList *self)
{
    if (!self->study)
        return;
    const VsEntry *entry = selected_entry(self);
    guint place = gtk_single_selection_get_selected(self->selection);
    enable(self, "queue.earlier", entry && place > 0);
    enable(self, "queue.later",
           entry && place + 1 < g_list_model_get_n_items(G_LIST_MODEL(self->names)));
    enable(self, "queue.remove", entry && entry->state != VS_ENTRY_RUNNING);
    enable(self, "queue.retry",
           entry && (entry->state == VS_ENTRY_FAILED || entry->state == VS_ENTRY_STOPPED));
    enable(self, "queue.show-run", entry && vs_study_find_run(self->study, entry->run));

    g_autofree char *summary = entry ? vs_entry_summary(entry) : NULL;
    g_autofree char *details = entry ? g_strjoin("\n", summary, entry->cause, NULL) : NULL;
    vs_label_show(self->details, details);
}

/* The selection stays with its entry, or else at its place. */
static void list_names(VsQueueList *self, const VsQueue *queue)
{
    guint listed = g_list_model_get_n_items(G_LIST_MODEL(self->names));
    guint count = queue ? queue->entries->len : 0;
    const VsEntry *selected = selected_entry(self);
    guint place = listed > 0 ? gtk_single_selection_get_selected(self->selection) : 0;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(count + 1, NULL, TRUE);
    gboolean same = listed == count;
    for (guint i = 0; i < count; i++) {
        const VsEntry *entry = queue->entries->pdata[i];
        g_ptr_array_add(names, entry->run);
        same = same && g_str_equal(entry->run, gtk_string_list_get_string(self->names, i));
        place = entry == selected ? i : place;
    }
    if (same)
        return;
    gtk_string_list_splice(self->names, 0, listed, (const char *const *)names->pdata);
    if (count > 0)
        gtk_list_view_scroll_to(self->list, MIN(place, count - 1), GTK_LIST_SCROLL_SELECT, NULL);
}

static char *summary_text(VsQueueList *self, const VsQueue *queue)
{
    g_autofree char *status = vs_queue_model_status(self->model);
    GString *text = g_string_new(NULL);
    for (VsEntryState state = 0; queue && state < VS_ENTRY_STATE_COUNT; state++)
        if (vs_queue_count(queue, state) > 0)
            vs_append_part(text, _("%s: %u"), vs_entry_state_title(state),
                           vs_queue_count(queue, state));
    if (vs_queue_model_is_waiting(self->model))
        g_string_append_printf(text, "\n%s", _("It starts once the present run has ended."));
    else if (status)
        g_string_append_printf(text, "\n%s", status);
    return g_string_free(text, text->len == 0);
}

static void show_controls(VsQueueList *self, const VsQueue *queue)
{
    gboolean started =
        vs_queue_model_is_working(self->model) || vs_queue_model_is_waiting(self->model);
    guint ready = queue ? vs_queue_count(queue, VS_ENTRY_WAITING) +
                              vs_queue_count(queue, VS_ENTRY_INTERRUPTED)
                        : 0;
    gtk_widget_set_visible(self->start_button, !started);
    gtk_widget_set_visible(self->stop_button, started);
    enable(self, "queue.start", !started && ready > 0);
    enable(self, "queue.stop", started);
    enable(self, "queue.clear", queue && vs_queue_count(queue, VS_ENTRY_FINISHED) > 0);
    show_selected(self);
}

static void refresh(GtkWidget *widget)
{
    VsQueueList *self = VS_QUEUE_LIST(widget);
    if (!gtk_widget_get_mapped(widget))
        return;
    const VsQueue *queue = vs_queue_model_queue(self->model);
    const char *failure = vs_queue_model_failure(self->model);
    gboolean has_entries = queue && queue->entries->len > 0;
    list_names(self, queue);
    g_ptr_array_foreach(self->items, (GFunc)show_item, self);
    gtk_widget_set_visible(self->scroller, has_entries);
    gtk_widget_set_visible(GTK_WIDGET(self->empty), !has_entries && (queue || failure));
    if (!has_entries)
        vs_status_page_set_text(self->empty,
                                failure ? _("Cannot Read the Queue") : _("The Queue Is Empty"),
                                failure ? failure
                                        : _("Runs that you add in the New Run dialog, and those of "
                                            "sweeps, wait here and are trained in turn."));
    g_autofree char *summary = summary_text(self, queue);
    vs_label_show(self->summary, summary);
    vs_label_show(self->note, vs_queue_model_note(self->model));
    show_controls(self, queue);
}

static void start_action(VS_ACTION_ARGUMENTS)
{
    vs_queue_model_start(VS_QUEUE_LIST(widget)->model);
}

static void stop_action(VS_ACTION_ARGUMENTS)
{
    vs_queue_model_stop(VS_QUEUE_LIST(widget)->model);
}

static void edit_selected(GtkWidget *widget, VsQueueAction action, int step)
{
    VsQueueList *self = VS_QUEUE_LIST(widget);
    const VsEntry *entry = selected_entry(self);
    if (entry)
        vs_queue_model_edit(self->model, action, entry->run,
                            gtk_single_selection_get_selected(self->selection) + step, widget);
}

static void move_action(VS_ACTION_ARGUMENTS)
{
    edit_selected(widget, VS_QUEUE_MOVE, g_str_equal(action, "queue.earlier") ? -1 : 1);
}

static void remove_action(VS_ACTION_ARGUMENTS)
{
    edit_selected(widget, VS_QUEUE_REMOVE, 0);
}

static void retry_action(VS_ACTION_ARGUMENTS)
{
    edit_selected(widget, VS_QUEUE_RETRY, 0);
}

static void clear_action(VS_ACTION_ARGUMENTS)
{
    vs_queue_model_edit(VS_QUEUE_LIST(widget)->model, VS_QUEUE_CLEAR, NULL, 0, widget);
}

static void show_run(VsQueueList *self)
{
    const VsEntry *entry = selected_entry(self);
    if (!entry || !vs_study_find_run(self->study, entry->run))
        return;
    vs_study_select_run(self->study, entry->run);
    gtk_widget_activate_action(GTK_WIDGET(self), "train.view", "s", "run");
}

static void show_run_action(VS_ACTION_ARGUMENTS)
{
    show_run(VS_QUEUE_LIST(widget));
}

static void vs_queue_list_dispose(GObject *object)
{
    VsQueueList *self = VS_QUEUE_LIST(object);
    g_clear_object(&self->study);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_QUEUE_LIST);
    G_OBJECT_CLASS(vs_queue_list_parent_class)->dispose(object);
}

static void vs_queue_list_finalize(GObject *object)
{
    g_ptr_array_unref(VS_QUEUE_LIST(object)->items);
    G_OBJECT_CLASS(vs_queue_list_parent_class)->finalize(object);
}

static void vs_queue_list_class_init(VsQueueListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_queue_list_dispose;
    G_OBJECT_CLASS(klass)->finalize = vs_queue_list_finalize;
    gtk_widget_class_install_action(widget_class, "queue.start", NULL, start_action);
    gtk_widget_class_install_action(widget_class, "queue.stop", NULL, stop_action);
    gtk_widget_class_install_action(widget_class, "queue.earlier", NULL, move_action);
    gtk_widget_class_install_action(widget_class, "queue.later", NULL, move_action);
    gtk_widget_class_install_action(widget_class, "queue.remove", NULL, remove_action);
    gtk_widget_class_install_action(widget_class, "queue.retry", NULL, retry_action);
    gtk_widget_class_install_action(widget_class, "queue.clear", NULL, clear_action);
    gtk_widget_class_install_action(widget_class, "queue.show-run", NULL, show_run_action);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("queue-list.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, summary);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, note);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, details);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, start_button);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, stop_button);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, scroller);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, empty);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, list);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, selection);
    gtk_widget_class_bind_template_child(widget_class, VsQueueList, names);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
    gtk_widget_class_bind_template_callback(widget_class, on_unbind);
    gtk_widget_class_bind_template_callback(widget_class, show_selected);
    gtk_widget_class_bind_template_callback(widget_class, show_run);
}

static void vs_queue_list_init(VsQueueList *self)
{
    self->items = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "queue.");
}

GtkWidget *vs_queue_list_new(VsStudy *study)
{
    VsQueueList *self = g_object_new(VS_TYPE_QUEUE_LIST, NULL);
    self->study = g_object_ref(study);
    self->model = vs_queue_model_of(study);
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    g_signal_connect_object(self->model, "changed", G_CALLBACK(refresh), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
