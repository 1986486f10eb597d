#include "ui/inspect/region-list.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/shortcuts.h"
#include "ui/widgets.h"

/* The rows are made once, since building widgets would cost more than all else in a step. */
typedef struct {
    GtkWidget *row, *relabel, *ignore;
    GtkLabel *sentence, *share;
    VsBadRegion region;
} Row;

struct _VsRegionList {
    GtkBox parent_instance;
    GtkWidget *heading;
    GtkLabel *score, *verdict, *note;
    GtkListBox *list;

    VsCompareView *view;
    Row rows[VS_NUMBERED_REGIONS];
    guint count;
    guint fixed;
    gboolean ignore;
    gboolean fixable; /* its regions are of a label, which can be edited */
};

G_DEFINE_FINAL_TYPE(VsRegionList, vs_region_list, GTK_TYPE_BOX)

static guint fix_signal;

static void on_row_activated(VsRegionList *self, GtkListBoxRow *row)
{
    gtk_list_box_select_row(self->list, row);
    vs_compare_view_show_box(self->view, self->rows[gtk_list_box_row_get_index(row)].region.box);
}

static void next_action(VS_ACTION_ARGUMENTS)
{
    VsRegionList *self = VS_REGION_LIST(widget);
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    guint next = row ? gtk_list_box_row_get_index(row) + 1 : 0;
    if (next < self->count)
        on_row_activated(self, GTK_LIST_BOX_ROW(self->rows[next].row));
    else
        vs_region_list_leave_frame(self);
}

/* A negative index stands for the selected region, or else the first. */
static void fix_action(VS_ACTION_ARGUMENTS)
{
    VsRegionList *self = VS_REGION_LIST(widget);
    GtkListBoxRow *row = gtk_list_box_get_selected_row(self->list);
    int index = g_variant_get_int32(target);
    self->fixed = index < 0 && row ? gtk_list_box_row_get_index(row) : MAX(index, 0);
    self->ignore = g_str_equal(action, "regions.ignore");
    if (self->fixable && self->fixed < self->count &&
        (self->ignore || self->rows[self->fixed].region.looks != VS_DISTORTION_NO_CLASS))
        g_signal_emit(self, fix_signal, 0);
}

static void vs_region_list_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_REGION_LIST);
    G_OBJECT_CLASS(vs_region_list_parent_class)->dispose(object);
}

static void vs_region_list_class_init(VsRegionListClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_region_list_dispose;
    gtk_widget_class_install_action(widget_class, "regions.next", NULL, next_action);
    gtk_widget_class_install_action(widget_class, "regions.relabel", "i", fix_action);
    gtk_widget_class_install_action(widget_class, "regions.ignore", "i", fix_action);
    fix_signal = vs_signal_new(klass, "fix", 0);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("region-list.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsRegionList, heading);
    gtk_widget_class_bind_template_child(widget_class, VsRegionList, score);
    gtk_widget_class_bind_template_child(widget_class, VsRegionList, verdict);
    gtk_widget_class_bind_template_child(widget_class, VsRegionList, note);
    gtk_widget_class_bind_template_child(widget_class, VsRegionList, list);
    gtk_widget_class_bind_template_callback(widget_class, on_row_activated);
}

static GtkWidget *button_new(const char *label, const char *tooltip, const char *action, int index)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "tooltip-text", tooltip,
                                     "focus-on-click", FALSE, NULL);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "i", index);
    return button;
}

static Row row_new(int number)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 9, NULL);
    GtkBox *lines =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2, NULL);
    GtkBox *below = g_object_new(GTK_TYPE_BOX, "spacing", 4, NULL);
    GtkLabel *pin = g_object_new(GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL);
    Row row = {
        .ignore = button_new(_("Ignore"), _("Mark It as Ignored"), "regions.ignore", number - 1),
        .row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL),
        .relabel = button_new(_("Relabel"), _("Give It the Class That It Looks Like"),
                              "regions.relabel", number - 1),
        .sentence = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                                 "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, NULL),
        .share = g_object_new(GTK_TYPE_LABEL, "tooltip-text", _("Share of the frame"), "hexpand",
                              TRUE, "xalign", 0.0, NULL)};
    vs_label_printf(pin, "%d", number);
    gtk_widget_add_css_class(GTK_WIDGET(pin), "pin");
    gtk_widget_set_css_classes(GTK_WIDGET(row.share),
                               (const char *[]){"dim-label", "numeric", "caption", NULL});
    gtk_box_append(box, GTK_WIDGET(pin));
    gtk_box_append(box, GTK_WIDGET(lines));
    gtk_box_append(lines, GTK_WIDGET(row.sentence));
    gtk_box_append(lines, GTK_WIDGET(below));
    gtk_box_append(below, GTK_WIDGET(row.share));
    gtk_box_append(below, row.relabel);
    gtk_box_append(below, row.ignore);
    return row;
}

static void vs_region_list_init(VsRegionList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_shortcuts_install(GTK_WIDGET(self), "regions.");
    for (int i = 0; i < VS_NUMBERED_REGIONS; i++) {
        self->rows[i] = row_new(i + 1);
        gtk_list_box_append(self->list, self->rows[i].row);
    }
}

void vs_region_list_set_view(VsRegionList *self, VsCompareView *view)
{
    self->view = view;
}

VsBadRegion vs_region_list_get_fix(VsRegionList *self, guint *index, gboolean *ignore)
{
    *index = self->fixed;
    *ignore = self->ignore;
    return self->rows[self->fixed].region;
}

static void show_rows(VsRegionList *self, guint count, const char *note)
{
    self->count = count;
    for (guint i = 0; i < VS_NUMBERED_REGIONS; i++)
        gtk_widget_set_visible(self->rows[i].row, i < count);
    gtk_widget_set_visible(GTK_WIDGET(self->list), count > 0);
    vs_label_show(self->note, note);
}

void vs_region_list_show(VsRegionList *self, float score, float threshold, GArray *regions,
                         const VsNumbering *numbering)
{
    guint count = MIN(regions->len, VS_NUMBERED_REGIONS);
    self->fixable = !numbering->of_openings;
    for (guint i = 0; i < count; i++) {
        const VsBadRegion *region = &g_array_index(regions, VsBadRegion, i);
        g_autofree char *sentence = vs_mixup_sentence(numbering, region->label, region->looks);
        vs_label_show(self->rows[i].sentence, sentence);
        vs_label_printf(self->rows[i].share, "%.1f%%", 100 * region->share);
        self->rows[i].region = *region;
        gtk_widget_set_visible(self->rows[i].relabel,
                               self->fixable && region->looks != VS_DISTORTION_NO_CLASS);
        gtk_widget_set_visible(self->rows[i].ignore, self->fixable);
    }
    guint rest = regions->len - count;
    g_autofree char *more = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "and %u smaller region", "and %u smaller regions", rest),
        rest);
    const char *note = rest > 0 ? more : NULL;
    show_rows(self, count, count > 0 ? note : _("No region reaches the threshold."));
    vs_label_printf(self->score, "%.2f", score);
    vs_label_show(self->verdict,
                  score >= threshold ? _("This frame is distorted") : _("This frame looks sound"));
    gtk_widget_set_visible(GTK_WIDGET(self->score), !isnan(score));
    if (isnan(score))
        vs_label_show(self->verdict, _("Regions found before the edit"));
    gtk_widget_set_visible(self->heading, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

void vs_region_list_explain(VsRegionList *self, const char *text)
{
    show_rows(self, 0, text);
    gtk_widget_set_visible(self->heading, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self), text != NULL);
}

void vs_region_list_leave_frame(VsRegionList *self)
{
    if (gtk_list_box_get_selected_row(self->list))
        gtk_widget_activate_action(GTK_WIDGET(self->view), "view.zoom", "i", 0);
    gtk_list_box_unselect_all(self->list);
}
