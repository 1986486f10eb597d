#include "ui/inspect/mixup-table.h"

#include <glib/gi18n-lib.h>

#include "ui/model/work.h"
#include "ui/pictures/swatch.h"
#include "ui/widgets.h"

enum { SHADES = 4, LONGEST_NAME = 22 };

struct _VsMixupTable {
    AdwBin parent_instance;
    GtkLabel *summary;
    GtkWidget *legend;
    AdwBin *holder;

    VsScores *scores;
    VsReading reading;
    gboolean outdated;
    GCancellable *counting;
    VsFindings *findings; /* what the cells show */
    const VsMixup *chosen;
};

G_DEFINE_FINAL_TYPE(VsMixupTable, vs_mixup_table, ADW_TYPE_BIN)

static guint chosen_signal;
static const char MIXUP_KEY[] = "vs-mixup";

static void on_cell_clicked(VsMixupTable *self, GObject *cell)
{
    self->chosen = g_object_get_data(cell, MIXUP_KEY);
    g_signal_emit(self, chosen_signal, 0);
    self->chosen = NULL;
}

/* `most` is the count of the commonest fault. */
static GtkWidget *cell_new(VsMixupTable *self, const VsMixup *mixup, guint most)
{
    guint count = mixup->frames->len;
    g_autofree char *sentence =
        vs_mixup_sentence(vs_scores_basis(self->scores)->numbering, mixup->label, mixup->looks);
    g_autofree char *name = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%u frame: %s", "%u frames: %s", count), count, sentence);
    g_autofree char *markup =
        g_strdup_printf("<b>%u</b>\n<small>%.1f%%</small>", count, 100 * mixup->share);
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "justify", GTK_JUSTIFY_CENTER, "use-markup",
                                    TRUE, "label", markup, NULL);
    GtkWidget *cell = g_object_new(GTK_TYPE_BUTTON, "child", label, "tooltip-text", name, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(cell), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    if (mixup->label != mixup->looks) {
        g_autofree char *shade = g_strdup_printf("shade-%u", (count * SHADES + most - 1) / most);
        gtk_widget_add_css_class(cell, shade);
    }
    g_object_set_data(G_OBJECT(cell), MIXUP_KEY, (gpointer)mixup);
    g_signal_connect_swapped(cell, "clicked", G_CALLBACK(on_cell_clicked), self);
    return cell;
}

static GtkWidget *row_title_new(const VsClass *class)
{
    GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, "margin-end", 6, NULL);
    VsSwatch *swatch = g_object_new(VS_TYPE_SWATCH, NULL);
    vs_swatch_set_class(swatch, class);
    gtk_box_append(box, GTK_WIDGET(swatch));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "label", class ? class->name : "", "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", LONGEST_NAME,
                                     "width-chars", 12, "xalign", 0.0, NULL));
    return GTK_WIDGET(box);
}

static GtkWidget *column_title_new(const VsClass *class)
{
    GtkWidget *label = g_object_new(
        GTK_TYPE_LABEL, "label", class ? class->name : _("structure changed"), "wrap", TRUE,
        "justify", GTK_JUSTIFY_CENTER, "max-width-chars", 10, "valign", GTK_ALIGN_END, NULL);
    gtk_widget_add_css_class(label, "caption");
    return label;
}

static GtkWidget *grid_new(VsMixupTable *self)
{
    const VsNumbering *numbering = vs_scores_basis(self->scores)->numbering;
    const GPtrArray *mixups = self->findings->mixups;
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 3, "column-spacing", 3, "halign",
                                 GTK_ALIGN_START, NULL);
    int rows[VS_DISTORTION_NO_CLASS + 1] = {0};
    int columns[VS_DISTORTION_NO_CLASS + 1] = {0};
    guint most = 1;
    for (guint i = 0; i < mixups->len; i++) {
        const VsMixup *mixup = mixups->pdata[i];
        rows[mixup->label] = columns[mixup->label] = columns[mixup->looks] = 1;
        most = MAX(most, mixup->label == mixup->looks ? 0 : mixup->frames->len);
    }
    for (int index = 0, row = 0, column = 0; index <= VS_DISTORTION_NO_CLASS; index++) {
        const VsClass *class = vs_class_at(numbering, index);
        if (rows[index]) {
            rows[index] = ++row;
            gtk_grid_attach(grid, row_title_new(class), 0, row, 1, 1);
        }
        if (columns[index]) {
            columns[index] = ++column;
            gtk_grid_attach(grid, column_title_new(class), column, 0, 1, 1);
        }
    }
    for (guint i = 0; i < mixups->len; i++) {
        const VsMixup *mixup = mixups->pdata[i];
        gtk_grid_attach(grid, cell_new(self, mixup, most), columns[mixup->looks],
                        rows[mixup->label], 1, 1);
    }
    gtk_widget_add_css_class(GTK_WIDGET(grid), "mixups");
    return GTK_WIDGET(grid);
}

static void clear_cells(VsMixupTable *self, const char *text)
{
    adw_bin_set_child(self->holder, NULL);
    g_clear_pointer(&self->findings, vs_findings_free);
    gtk_widget_set_visible(self->legend, FALSE);
    vs_label_show(self->summary, text);
}

typedef struct {
    VsScores *scores;
    VsReading reading;
    GCancellable *cancellable;
    VsFindings *findings;
} Count;

static gboolean count(gpointer request, GError **error)
{
    Count *work = request;
    work->findings = vs_findings_new(work->scores, vs_scores_basis(work->scores)->frames,
                                     work->reading, work->cancellable, error);
    return work->findings != NULL;
}

static void on_counted(gpointer owner, gpointer request, const GError *error)
{
    VsMixupTable *self = owner;
    clear_cells(self, error ? error->message : NULL);
    if (error)
        return;
    VsFindings *findings = self->findings = g_steal_pointer(&((Count *)request)->findings);
    vs_label_printf(self->summary,
                    g_dngettext(GETTEXT_PACKAGE, "Distorted: %u of %u frame. Mean score: %.2f",
                                "Distorted: %u of %u frames. Mean score: %.2f",
                                findings->frames->len),
                    findings->distorted, findings->frames->len, findings->mean);
    adw_bin_set_child(self->holder, grid_new(self));
    gtk_widget_set_visible(self->legend, TRUE);
    gtk_widget_set_sensitive(GTK_WIDGET(self->holder), TRUE);
}

static void clear_count(gpointer request)
{
    Count *work = request;
    vs_scores_unref(work->scores);
    g_object_unref(work->cancellable);
    g_clear_pointer(&work->findings, vs_findings_free);
}

static void count_if_shown(VsMixupTable *self)
{
    static const VsWorkKind kind = {count, on_counted, clear_count, FALSE};
    if (!self->outdated || !self->scores || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    self->outdated = FALSE;
    Count *work = g_new0(Count, 1);
    *work = (Count){vs_scores_ref(self->scores), self->reading, g_cancellable_new(), NULL};
    g_autoptr(GCancellable) stop = g_object_ref(work->cancellable);
    vs_work_start(&kind, self, &self->counting, work);
    g_signal_connect_object(self->counting, "cancelled", G_CALLBACK(g_cancellable_cancel), stop,
                            G_CONNECT_SWAPPED);
    vs_label_show(self->summary, _("Counting…"));
    gtk_widget_set_sensitive(GTK_WIDGET(self->holder), FALSE);
}

static void vs_mixup_table_dispose(GObject *object)
{
    VsMixupTable *self = VS_MIXUP_TABLE(object);
    vs_work_cancel(&self->counting);
    gtk_widget_dispose_template(GTK_WIDGET(self), VS_TYPE_MIXUP_TABLE);
    G_OBJECT_CLASS(vs_mixup_table_parent_class)->dispose(object);
    g_clear_pointer(&self->findings, vs_findings_free);
    g_clear_pointer(&self->scores, vs_scores_unref);
}

static void vs_mixup_table_class_init(VsMixupTableClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_mixup_table_dispose;
    chosen_signal = vs_signal_new(klass, "chosen", 0);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("mixup-table.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsMixupTable, summary);
    gtk_widget_class_bind_template_child(widget_class, VsMixupTable, legend);
    gtk_widget_class_bind_template_child(widget_class, VsMixupTable, holder);
}

static void vs_mixup_table_init(VsMixupTable *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_after(self, "map", G_CALLBACK(count_if_shown), NULL);
}

void vs_mixup_table_show(VsMixupTable *self, VsScores *scores, VsReading reading)
{
    if (scores && scores == self->scores && reading.signal == self->reading.signal &&
        reading.threshold == self->reading.threshold)
        return;
    vs_work_cancel(&self->counting);
    if (!scores || scores != self->scores) {
        clear_cells(self, _("The table appears once the run has been scored"));
        g_clear_pointer(&self->scores, vs_scores_unref);
        self->scores = scores ? vs_scores_ref(scores) : NULL;
    }
    self->reading = reading;
    self->outdated = TRUE;
    count_if_shown(self);
}

const VsMixup *vs_mixup_table_get_chosen(VsMixupTable *self)
{
    return self->chosen;
}
