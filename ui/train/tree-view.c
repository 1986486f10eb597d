#include "ui/train/tree-view.h"

#include <glib/gi18n-lib.h>

#include "ui/train/run-history.h"
#include "ui/widgets.h"

/* Deeper forks are indented no further, so that their names keep some room. */
enum { INDENT = 12, MOST_INDENTS = 4 };

struct _VsTreeView {
    AdwBin parent_instance;
    GtkListView *list;
    VsStudy *study;
    gboolean ticking;
    GPtrArray *rows; /* Row, while it is bound */
};

typedef struct {
    VsTreeView *tree;
    GtkListItem *place;
    GtkCheckButton *tick;
    GtkWidget *branch;
    GtkInscription *name, *status;
    GtkLabel *differences;
} Row;

G_DEFINE_FINAL_TYPE(VsTreeView, vs_tree_view, ADW_TYPE_BIN)

static guint picked_signal;
static const char ROW_KEY[] = "vs-row";

static char *differences_text(VsRunItem *item)
{
    const VsRunSnapshot *run = vs_run_item_trained(item);
    const VsRunSnapshot *parent = vs_run_item_trained(item->parent);
    if (!run || !parent || item->lineage.origin == VS_ORIGIN_REPLAY)
        return vs_origin_text(&item->lineage);
    g_autofree char *text = vs_changes_text(parent->settings, run->settings, "\n", 3);
    return g_strdup_printf(_("From step %d\n%s"), item->lineage.step,
                           *text ? text : _("Same settings"));
}

static void show_row(Row *row)
{
    VsRunItem *item = gtk_list_item_get_item(row->place);
    g_autofree char *name = g_filename_display_name(item->name);
    g_autofree char *status = vs_run_item_status(item);
    g_autofree char *differences = differences_text(item);
    g_autofree char *origin = vs_origin_text(&item->lineage);
    gtk_inscription_set_text(row->name, name);
    gtk_inscription_set_text(row->status, status);
    vs_label_show(row->differences, differences);
    gtk_widget_set_tooltip_text(GTK_WIDGET(row->differences), differences);
    gtk_list_item_set_accessible_label(row->place, name);
    gtk_list_item_set_accessible_description(row->place, origin);
    gtk_widget_set_visible(row->branch, item->depth > 0);
    gtk_widget_set_margin_start(row->branch,
                                INDENT * (CLAMP((int)item->depth, 1, MOST_INDENTS) - 1));
    gtk_widget_set_visible(GTK_WIDGET(row->tick), row->tree->ticking);
    gtk_widget_set_sensitive(GTK_WIDGET(row->tick), vs_run_item_trained(item) != NULL);
    gtk_check_button_set_active(row->tick, item->compared);
}

static void on_toggled(Row *row)
{
    VsRunItem *item = gtk_list_item_get_item(row->place);
    if (item->compared != gtk_check_button_get_active(row->tick))
        vs_study_compare(row->tree->study, item, !item->compared);
}

static void pick(VsTreeView *self, VsRunItem *item)
{
    if (!self->ticking)
        g_signal_emit(self, picked_signal, 0);
    else if (vs_run_item_trained(item))
        vs_study_compare(self->study, item, !item->compared);
}

static void on_clicked(Row *row)
{
    pick(row->tree, gtk_list_item_get_item(row->place));
}

static void on_activated(VsTreeView *self, guint position)
{
    g_autoptr(VsRunItem) item =
        g_list_model_get_item(G_LIST_MODEL(vs_study_runs(self->study)), position);
    pick(self, item);
}

static void set_up_row(VsTreeView *self, GtkListItem *place)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(VS_RESOURCE("tree-row.ui"));
    Row *row = g_new(Row, 1);
    *row = (Row){self,
                 place,
                 GTK_CHECK_BUTTON(gtk_builder_get_object(builder, "tick")),
                 GTK_WIDGET(gtk_builder_get_object(builder, "branch")),
                 GTK_INSCRIPTION(gtk_builder_get_object(builder, "run_name")),
                 GTK_INSCRIPTION(gtk_builder_get_object(builder, "status")),
                 GTK_LABEL(gtk_builder_get_object(builder, "differences"))};
    g_object_set_data_full(G_OBJECT(place), ROW_KEY, row, g_free);
    g_signal_connect_swapped(row->tick, "toggled", G_CALLBACK(on_toggled), row);
    g_signal_connect_swapped(gtk_builder_get_object(builder, "click"), "pressed",
                             G_CALLBACK(on_clicked), row);
    gtk_list_item_set_child(place, GTK_WIDGET(gtk_builder_get_object(builder, "row")));
}

static void bind_row(VsTreeView *self, GObject *place)
{
    g_ptr_array_add(self->rows, g_object_get_data(place, ROW_KEY));
    show_row(g_object_get_data(place, ROW_KEY));
}

static void unbind_row(VsTreeView *self, GObject *place)
{
    g_ptr_array_remove_fast(self->rows, g_object_get_data(place, ROW_KEY));
}

static void refresh(GtkWidget *tree)
{
    for (guint i = 0; i < VS_TREE_VIEW(tree)->rows->len; i++)
        show_row(VS_TREE_VIEW(tree)->rows->pdata[i]);
}

static void show_selected(VsTreeView *self)
{
    guint position = gtk_single_selection_get_selected(vs_study_runs(self->study));
    if (position != GTK_INVALID_LIST_POSITION && gtk_widget_get_mapped(GTK_WIDGET(self)))
        gtk_list_view_scroll_to(self->list, position, GTK_LIST_SCROLL_NONE, NULL);
}

static void vs_tree_view_finalize(GObject *object)
{
    g_clear_object(&VS_TREE_VIEW(object)->study);
    g_ptr_array_unref(VS_TREE_VIEW(object)->rows);
    G_OBJECT_CLASS(vs_tree_view_parent_class)->finalize(object);
}

static void vs_tree_view_class_init(VsTreeViewClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_tree_view_finalize;
    picked_signal = vs_signal_new(klass, "picked", 0);
}

static void vs_tree_view_init(VsTreeView *self)
{
    self->rows = g_ptr_array_new();
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_object(factory, "setup", G_CALLBACK(set_up_row), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "bind", G_CALLBACK(bind_row), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(factory, "unbind", G_CALLBACK(unbind_row), self, G_CONNECT_SWAPPED);
    self->list = GTK_LIST_VIEW(gtk_list_view_new(NULL, factory));
    g_signal_connect_swapped(self->list, "activate", G_CALLBACK(on_activated), self);
    gtk_widget_add_css_class(GTK_WIDGET(self->list), "navigation-sidebar");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->list), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Runs"), -1);
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
                                                  GTK_POLICY_NEVER, "child", self->list, NULL));
}

void vs_tree_view_set_study(VsTreeView *self, VsStudy *study)
{
    self->study = g_object_ref(study);
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(vs_study_runs(study)));
    vs_study_follow(study, GTK_WIDGET(self), refresh);
    g_signal_connect_object(vs_study_runs(study), "notify::selected-item",
                            G_CALLBACK(show_selected), self, G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(show_selected), NULL);
}

void vs_tree_view_set_ticking(VsTreeView *self, gboolean ticking)
{
    self->ticking = ticking;
    refresh(GTK_WIDGET(self));
}
