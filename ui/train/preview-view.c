#include "ui/train/preview-view.h"

#include <glib/gi18n-lib.h>

#include "ui/inspect/heat.h"
#include "ui/shortcuts.h"
#include "ui/train/preview-sheet.h"
#include "ui/widgets.h"

struct _VsPreviewView {
    GtkBox parent_instance;
    GtkLabel *caption, *push_note;
    GtkDropDown *term_chooser;
    GtkStringList *term_titles; /* "no term", and then those of the run */
    GtkWidget *push_line, *legend;
    GtkDrawingArea *heat_scale;
    VsPreviewSheet *sheet;

    VsRunSnapshot *run;
    int step;
    char *term_names, *chosen_term;
    gboolean updating;
};

G_DEFINE_FINAL_TYPE(VsPreviewView, vs_preview_view, GTK_TYPE_BOX)

static guint count_terms(VsPreviewView *self)
{
    return self->run && self->run->measured->push_steps->len > 0
               ? self->run->measured->monitor->terms->len
               : 0;
}

static const VsMeasuredTerm *term_at(VsPreviewView *self, guint index)
{
    return index < count_terms(self)
               ? &g_array_index(self->run->measured->monitor->terms, VsMeasuredTerm, index)
               : NULL;
}

/* The choice stays from run to run, for as long as they have that term. */
static void offer_terms(VsPreviewView *self)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    guint chosen = 0;
    for (guint i = 0; i < count_terms(self); i++) {
        const char *name = term_at(self, i)->name;
        g_string_append_printf(names, "%s\n", name);
        g_strv_builder_add(builder, vs_loss_title(name));
        if (g_strcmp0(name, self->chosen_term) == 0)
            chosen = i + 1;
    }
    g_auto(GStrv) titles = g_strv_builder_end(builder);
    if (!g_set_str(&self->term_names, names->str))
        return;
    self->updating = TRUE;
    gtk_string_list_splice(self->term_titles, 1,
                           g_list_model_get_n_items(G_LIST_MODEL(self->term_titles)) - 1,
                           (const char *const *)titles);
    gtk_drop_down_set_selected(self->term_chooser, chosen);
    self->updating = FALSE;
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->term_chooser)),
                           titles[0] != NULL);
}

static int nearest(const GArray *steps, int step)
{
    int found = g_array_index(steps, int, 0);
    for (guint i = 1; i < steps->len; i++)
        if (ABS(g_array_index(steps, int, i) - step) <= ABS(found - step))
            found = g_array_index(steps, int, i);
    return found;
}

static void show(VsPreviewView *self)
{
    const VsPreview *preview = self->run ? vs_run_snapshot_preview(self->run, self->step) : NULL;
    const VsMeasuredTerm *term =
        preview ? term_at(self, gtk_drop_down_get_selected(self->term_chooser) - 1) : NULL;
    int push_step = term ? nearest(self->run->measured->push_steps, preview->step) : 0;
    vs_preview_sheet_set_push(self->sheet, term && term->has_map ? term->name : NULL, push_step);
    vs_preview_sheet_show(self->sheet, self->run, self->step);

    if (preview)
        vs_label_printf(self->caption, _("Sources, and Translations After Step %d"), preview->step);
    else
        vs_label_show(self->caption, _("No Preview Yet"));
    gtk_widget_set_visible(self->push_line, term != NULL);
    gtk_widget_set_visible(self->legend, term && term->has_map);
    if (term && term->has_map)
        vs_label_printf(self->push_note, _("Where this term pushed the translations at step %d"),
                        push_step);
    else
        vs_label_show(self->push_note,
                      _("This term does not act on these translations, so it has no map."));
}

static void on_term_chosen(VsPreviewView *self)
{
    if (self->updating || !self->run)
        return;
    const VsMeasuredTerm *term = term_at(self, gtk_drop_down_get_selected(self->term_chooser) - 1);
    g_set_str(&self->chosen_term, term ? term->name : NULL);
    show(self);
}

static void next_term_action(VS_ACTION_ARGUMENTS)
{
    VsPreviewView *self = VS_PREVIEW_VIEW(widget);
    gtk_drop_down_set_selected(self->term_chooser,
                               (gtk_drop_down_get_selected(self->term_chooser) + 1) %
                                   (count_terms(self) + 1));
}

static void draw_heat_scale(G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height,
                            G_GNUC_UNUSED gpointer data)
{
    vs_heat_draw_scale(cr, (VsSize){width, height}, 0);
}

static void vs_preview_view_dispose(GObject *object)
{
    VsPreviewView *self = VS_PREVIEW_VIEW(object);
    g_clear_pointer(&self->run, vs_run_snapshot_unref);
    g_clear_pointer(&self->term_names, g_free);
    g_clear_pointer(&self->chosen_term, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_PREVIEW_VIEW);
    G_OBJECT_CLASS(vs_preview_view_parent_class)->dispose(object);
}

static void vs_preview_view_class_init(VsPreviewViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_preview_view_dispose;
    gtk_widget_class_install_action(widget_class, "preview.next-term", NULL, next_term_action);
    g_type_ensure(VS_TYPE_PREVIEW_SHEET);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("preview-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, caption);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, term_chooser);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, term_titles);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, sheet);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, push_line);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, push_note);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, legend);
    gtk_widget_class_bind_template_child(widget_class, VsPreviewView, heat_scale);
    gtk_widget_class_bind_template_callback(widget_class, on_term_chosen);
}

static void vs_preview_view_init(VsPreviewView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_string_list_append(self->term_titles, _("No term"));
    gtk_drawing_area_set_draw_func(self->heat_scale, draw_heat_scale, NULL, NULL);
    vs_shortcuts_install(GTK_WIDGET(self), "preview.");
}

void vs_preview_view_show(VsPreviewView *self, VsRunSnapshot *run, int step)
{
    g_autoptr(VsRunSnapshot) old = self->run;
    self->run = run ? vs_run_snapshot_ref(run) : NULL;
    self->step = step;
    offer_terms(self);
    show(self);
}
