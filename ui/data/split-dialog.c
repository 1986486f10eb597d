#include "ui/data/split-dialog.h"

#include <glib/gi18n-lib.h>

#include "app/project/groups.h"
#include "ui/data/editing.h"
#include "ui/widgets.h"
#include "ui/wording.h"

/* A group's choices are the splits, and then this. */
enum { LEFT_OUT = VS_SPLIT_COUNT, CHOICE_COUNT };

struct _VsSplitDialog {
    AdwDialog parent_instance;
    GtkDropDown *domain_chooser;
    GtkEditable *shares_entry;
    GtkSpinButton *seed_button;
    GtkListView *list;
    GtkLabel *summary;

    VsProjectSnapshot *snapshot;
    GArray *stored[VS_DOMAIN_COUNT]; /* VsGroup */
    GArray *chosen[VS_DOMAIN_COUNT]; /* the same as they are to be */
    gboolean binding;
};

G_DEFINE_FINAL_TYPE(VsSplitDialog, vs_split_dialog, ADW_TYPE_DIALOG)

static const char DIALOG_KEY[] = "vs-split-dialog";

static VsDomainKind shown_domain(VsSplitDialog *self)
{
    return gtk_drop_down_get_selected(self->domain_chooser);
}

static VsGroup *group_at(VsSplitDialog *self, guint place)
{
    return &g_array_index(self->chosen[shown_domain(self)], VsGroup, place);
}

static guint choice_of(const VsGroup *group)
{
    return group->frames ? group->split : LEFT_OUT;
}

static void show_summary(VsSplitDialog *self)
{
    guint frames[VS_SPLIT_COUNT] = {0};
    for (guint i = 0; i < self->chosen[shown_domain(self)]->len; i++)
        frames[group_at(self, i)->split] += group_at(self, i)->frames;
    vs_label_printf(self->summary, _("Frames: %u train, %u validation, %u test"),
                    frames[VS_SPLIT_TRAIN], frames[VS_SPLIT_VALIDATION], frames[VS_SPLIT_TEST]);
    vs_widget_set_style(GTK_WIDGET(self->summary), "error", frames[VS_SPLIT_TRAIN] == 0);
}

static void show_groups(VsSplitDialog *self)
{
    GtkStringList *names = gtk_string_list_new(NULL);
    for (guint i = 0; i < self->chosen[shown_domain(self)]->len; i++)
        gtk_string_list_append(names, group_at(self, i)->name);
    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(G_LIST_MODEL(names));
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(model));
    show_summary(self);
}

static void on_choice(GtkListItem *item, G_GNUC_UNUSED GParamSpec *pspec, GtkDropDown *chooser)
{
    VsSplitDialog *self = g_object_get_data(G_OBJECT(item), DIALOG_KEY);
    guint place = gtk_list_item_get_position(item);
    guint choice = gtk_drop_down_get_selected(chooser);
    if (self->binding || place == GTK_INVALID_LIST_POSITION)
        return;
    const VsGroup *stored = &g_array_index(self->stored[shown_domain(self)], VsGroup, place);
    VsGroup *group = group_at(self, place);
    guint frames = stored->frames ? stored->frames : stored->left_out;
    group->frames = choice == LEFT_OUT ? 0 : frames;
    group->split = choice == LEFT_OUT ? stored->split : choice;
    show_summary(self);
}

static void setup_row(VsSplitDialog *self, GtkListItem *item)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *chooser = gtk_drop_down_new_from_strings(
        (const char *[]){vs_split_title(VS_SPLIT_TRAIN), vs_split_title(VS_SPLIT_VALIDATION),
                         vs_split_title(VS_SPLIT_TEST), _("Left Out"), NULL});
    gtk_widget_set_size_request(chooser, 130, -1);
    gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE,
                                              "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
    gtk_box_append(GTK_BOX(row), chooser);
    g_object_set_data(G_OBJECT(item), DIALOG_KEY, self);
    g_signal_connect_object(chooser, "notify::selected", G_CALLBACK(on_choice), item,
                            G_CONNECT_SWAPPED);
    g_object_set(item, "child", row, "activatable", FALSE, "focusable", FALSE, NULL);
}

static void bind_row(VsSplitDialog *self, GtkListItem *item)
{
    guint place = gtk_list_item_get_position(item);
    const VsGroup *stored = &g_array_index(self->stored[shown_domain(self)], VsGroup, place);
    GtkWidget *row = gtk_list_item_get_child(item), *chooser = gtk_widget_get_last_child(row);
    guint frames = stored->frames + stored->left_out;
    vs_label_printf(GTK_LABEL(gtk_widget_get_first_child(row)),
                    g_dngettext(GETTEXT_PACKAGE, "%s · %u frame", "%s · %u frames", frames),
                    stored->name, frames);
    gtk_accessible_update_property(GTK_ACCESSIBLE(chooser), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   stored->name, -1);
    self->binding = TRUE;
    gtk_drop_down_set_selected(GTK_DROP_DOWN(chooser), choice_of(group_at(self, place)));
    self->binding = FALSE;
}

static void on_deal(VsSplitDialog *self)
{
    double shares[VS_SPLIT_COUNT];
    g_autoptr(GError) error = NULL;
    if (!vs_shares_parse(gtk_editable_get_text(self->shares_entry), shares, &error)) {
        vs_label_show(self->summary, error->message);
        vs_widget_set_style(GTK_WIDGET(self->summary), "error", TRUE);
        return;
    }
    vs_groups_deal(self->chosen[shown_domain(self)], shares,
                   (guint64)gtk_spin_button_get_value_as_int(self->seed_button));
    show_groups(self);
}

static void add_edits(VsSplitDialog *self, VsDomainKind domain, guint choice, GPtrArray *edits)
{
    g_autoptr(GPtrArray) moved = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) toggled = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < self->chosen[domain]->len; i++) {
        const VsGroup *group = &g_array_index(self->chosen[domain], VsGroup, i);
        guint before = choice_of(&g_array_index(self->stored[domain], VsGroup, i));
        if (choice_of(group) != choice || before == choice)
            continue;
        if (choice != LEFT_OUT)
            g_ptr_array_add(moved, (gpointer)group->name);
        if (choice == LEFT_OUT || before == LEFT_OUT)
            g_ptr_array_add(toggled, (gpointer)group->name);
    }
    if (moved->len > 0)
        g_ptr_array_add(edits, vs_edit_move_groups(domain, (const char **)moved->pdata, choice));
    if (toggled->len > 0)
        g_ptr_array_add(edits, vs_edit_leave_out(&(VsFrameChoice){.domain = domain,
                                                                  .groups = (GStrv)toggled->pdata},
                                                 choice == LEFT_OUT));
}

static void on_apply(VsSplitDialog *self)
{
    GPtrArray *edits = vs_edits_new(NULL);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++)
        for (guint choice = 0; choice < CHOICE_COUNT; choice++)
            add_edits(self, domain, choice, edits);
    vs_dialog_hand_over(ADW_DIALOG(self), edits);
}

static void vs_split_dialog_dispose(GObject *object)
{
    VsSplitDialog *self = VS_SPLIT_DIALOG(object);
    self->binding = TRUE;
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_SPLIT_DIALOG);
    G_OBJECT_CLASS(vs_split_dialog_parent_class)->dispose(object);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        g_clear_pointer(&self->stored[domain], g_array_unref);
        g_clear_pointer(&self->chosen[domain], g_array_unref);
    }
    g_clear_pointer(&self->snapshot, vs_project_snapshot_unref);
}

static void vs_split_dialog_class_init(VsSplitDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_split_dialog_dispose;
    vs_dialog_class_add_edited(klass);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("split-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsSplitDialog, domain_chooser);
    gtk_widget_class_bind_template_child(widget_class, VsSplitDialog, shares_entry);
    gtk_widget_class_bind_template_child(widget_class, VsSplitDialog, seed_button);
    gtk_widget_class_bind_template_child(widget_class, VsSplitDialog, list);
    gtk_widget_class_bind_template_child(widget_class, VsSplitDialog, summary);
    gtk_widget_class_bind_template_callback(widget_class, on_deal);
    gtk_widget_class_bind_template_callback(widget_class, on_apply);
}

static void vs_split_dialog_init(VsSplitDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(setup_row), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind_row), self);
    gtk_list_view_set_factory(self->list, factory);
}

AdwDialog *vs_split_dialog_new(VsProjectSnapshot *snapshot)
{
    VsSplitDialog *self = g_object_new(VS_TYPE_SPLIT_DIALOG, NULL);
    self->snapshot = vs_project_snapshot_ref(snapshot);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        self->stored[domain] = vs_groups_of(&snapshot->domains[domain]);
        self->chosen[domain] = g_array_copy(self->stored[domain]);
    }
    gtk_drop_down_set_selected(self->domain_chooser, VS_REAL);
    g_signal_connect_swapped(self->domain_chooser, "notify::selected", G_CALLBACK(show_groups),
                             self);
    show_groups(self);
    return ADW_DIALOG(self);
}
