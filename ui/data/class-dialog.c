#include "ui/data/class-dialog.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "app/project/class-balance.h"
#include "app/project/class-file.h"
#include "app/project/project-classes.h"
#include "ui/data/editing.h"
#include "ui/widgets.h"
#include "ui/wording.h"

enum { NOT_MERGED };
enum { MATCH_AUTOMATIC, MATCH_NOTHING };

struct _VsClassDialog {
    AdwDialog parent_instance;
    AdwWindowTitle *heading;
    GtkEditable *name_row;
    GtkColorDialogButton *color_button;
    AdwComboRow *merge_row, *match_row;
    AdwSwitchRow *ignore_row;
    GtkWidget *apply_button;

    VsProjectSnapshot *snapshot;
    VsDomainKind domain;
    const VsDomainClass *class;
};

G_DEFINE_FINAL_TYPE(VsClassDialog, vs_class_dialog, ADW_TYPE_DIALOG)

static const char *selected_text(AdwComboRow *row)
{
    return gtk_string_object_get_string(adw_combo_row_get_selected_item(row));
}

static gboolean is_merging(VsClassDialog *self)
{
    return adw_combo_row_get_selected_item(self->merge_row) &&
           adw_combo_row_get_selected(self->merge_row) != NOT_MERGED;
}

static char *chosen_name(VsClassDialog *self)
{
    return g_strstrip(g_strdup(is_merging(self) ? selected_text(self->merge_row)
                                                : gtk_editable_get_text(self->name_row)));
}

static void check(VsClassDialog *self)
{
    g_autofree char *name = chosen_name(self);
    gboolean merging = is_merging(self);
    gtk_widget_set_sensitive(self->apply_button, vs_class_name_is_fit(name));
    gtk_widget_set_sensitive(GTK_WIDGET(self->name_row), !merging);
    gtk_widget_set_sensitive(GTK_WIDGET(self->ignore_row), !merging);
    gtk_widget_set_sensitive(GTK_WIDGET(self->match_row),
                             !merging && !adw_switch_row_get_active(self->ignore_row));
}

static int chosen_color(VsClassDialog *self)
{
    const GdkRGBA *rgba = gtk_color_dialog_button_get_rgba(self->color_button);
    return (int)(lroundf(rgba->red * 255) << 16 | lroundf(rgba->green * 255) << 8 |
                 lroundf(rgba->blue * 255));
}

static const char *chosen_partner(VsClassDialog *self, const char *name)
{
    const VsClassMatch *match = self->class->match;
    guint choice = adw_combo_row_get_selected(self->match_row);
    if (is_merging(self))
        return "";
    if (choice != MATCH_AUTOMATIC)
        return choice == MATCH_NOTHING ? "none" : selected_text(self->match_row);
    /* A match by value would end with the new name. */
    if (match->reason == VS_MATCH_BY_VALUE && !g_str_equal(name, self->class->class.name))
        return ((const VsClass *)g_ptr_array_index(match->in[!self->domain], 0))->name;
    return "";
}

static void hand_over(VsClassDialog *self, gboolean reset)
{
    const VsClass *class = &self->class->class;
    g_autofree char *name = chosen_name(self);
    GArray *rules = vs_class_rules_new();
    for (guint i = 0; i < self->class->members->len; i++) {
        const VsClassMember *member = vs_class_member(self->class, i);
        VsClassRule *rule = vs_class_rules_add(rules, self->domain);
        rule->dataset = member->dataset->id;
        rule->value = (int)member->class->value;
        rule->reset = reset;
        if (reset)
            continue;
        rule->name = g_str_equal(name, class->name) && !is_merging(self) ? NULL : g_strdup(name);
        rule->color = chosen_color(self) == (int)class->color ? -1 : chosen_color(self);
        rule->ignored = !is_merging(self) && adw_switch_row_get_active(self->ignore_row);
        rule->partner = g_strdup(chosen_partner(self, name));
    }
    vs_dialog_hand_over(ADW_DIALOG(self), vs_edits_new(vs_edit_classes(rules)));
}

static void on_apply(VsClassDialog *self)
{
    hand_over(self, FALSE);
}

static void on_reset(VsClassDialog *self)
{
    hand_over(self, TRUE);
}

static void vs_class_dialog_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_CLASS_DIALOG);
    G_OBJECT_CLASS(vs_class_dialog_parent_class)->dispose(object);
    g_clear_pointer(&VS_CLASS_DIALOG(object)->snapshot, vs_project_snapshot_unref);
}

static void vs_class_dialog_class_init(VsClassDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_class_dialog_dispose;
    vs_dialog_class_add_edited(klass);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("class-dialog.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsClassDialog, heading);
    gtk_widget_class_bind_template_child(widget_class, VsClassDialog, name_row);
    gtk_widget_class_bind_template_child(widget_class, VsClassDialog, color_button);
    gtk_widget_class_bind_template_child(widget_class, VsClassDialog, merge_row);
    gtk_widget_class_bind_template_child(widget_class, VsClassDialog, match_row);
    gtk_widget_class_bind_template_child(widget_class, VsClassDialog, ignore_row);
    gtk_widget_class_bind_template_child(widget_class, VsClassDialog, apply_button);
    gtk_widget_class_bind_template_callback(widget_class, on_apply);
    gtk_widget_class_bind_template_callback(widget_class, on_reset);
}

static void vs_class_dialog_init(VsClassDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    /* The button inside it is the one that takes the focus. */
    gtk_accessible_update_property(
        GTK_ACCESSIBLE(gtk_widget_get_first_child(GTK_WIDGET(self->color_button))),
        GTK_ACCESSIBLE_PROPERTY_LABEL, _("Colour"), -1);
}

/* Offers the other classes of `domain` after the `first` entries, and selects `wanted`. */
static void offer_classes(VsClassDialog *self, AdwComboRow *row, const char *const *first,
                          VsDomainKind domain, const char *wanted)
{
    const GPtrArray *classes = self->snapshot->domains[domain].classes;
    g_autoptr(GtkStringList) names = gtk_string_list_new(first);
    guint selected = wanted && !*wanted ? MATCH_NOTHING : 0;
    for (guint i = 0; i < classes->len; i++) {
        const VsClass *class = g_ptr_array_index(classes, i);
        if (class->ignored || class == &self->class->class)
            continue;
        if (vs_class_names_equal(class->name, wanted))
            selected = g_list_model_get_n_items(G_LIST_MODEL(names));
        gtk_string_list_append(names, class->name);
    }
    adw_combo_row_set_model(row, G_LIST_MODEL(names));
    adw_combo_row_set_selected(row, selected);
}

static void show_match(VsClassDialog *self)
{
    const VsClassMatch *match = self->class->match;
    g_autofree char *others = vs_match_names(match, !self->domain);
    g_autofree char *text =
        g_strdup_printf(_("Now %s, %s"), others, vs_match_reason_text(match->reason));
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->match_row),
                                *others ? text : _("Now unmatched"));
    offer_classes(self, self->match_row, (const char *[]){_("Automatic"), _("Nothing"), NULL},
                  !self->domain, vs_domain_class_partner(self->class));
}

AdwDialog *vs_class_dialog_new(VsProjectSnapshot *snapshot, VsDomainKind domain, guint place)
{
    const char *title = domain == VS_REAL ? _("Real Class") : _("Synthetic Class");
    VsClassDialog *self = g_object_new(VS_TYPE_CLASS_DIALOG, "title", title, NULL);
    self->snapshot = vs_project_snapshot_ref(snapshot);
    self->domain = domain;
    self->class = g_ptr_array_index(snapshot->domains[domain].classes, place);

    const VsClass *class = &self->class->class;
    g_autofree char *values = vs_class_values_text(self->class);
    g_autofree char *subtitle = g_strdup_printf(_("In the masks: %s"), values);
    g_object_set(self->heading, "title", title, "subtitle", subtitle, NULL);
    gtk_editable_set_text(self->name_row, class->name);
    gtk_color_dialog_button_set_rgba(self->color_button,
                                     &(GdkRGBA){(float)(class->color >> 16) / 255,
                                                (float)(class->color >> 8 & 0xff) / 255,
                                                (float)(class->color & 0xff) / 255, 1});
    adw_switch_row_set_active(self->ignore_row, class->ignored);
    offer_classes(self, self->merge_row, (const char *[]){_("Nothing"), NULL}, domain, NULL);
    show_match(self);

    g_signal_connect_swapped(self->name_row, "changed", G_CALLBACK(check), self);
    g_signal_connect_swapped(self->merge_row, "notify::selected", G_CALLBACK(check), self);
    g_signal_connect_swapped(self->ignore_row, "notify::active", G_CALLBACK(check), self);
    check(self);
    return ADW_DIALOG(self);
}
