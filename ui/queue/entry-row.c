#include "ui/queue/entry-row.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsEntryRow {
    GtkBox parent_instance;
    GtkLabel *name, *status;
    GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE(VsEntryRow, vs_entry_row, GTK_TYPE_BOX)

void vs_entry_row_show(VsEntryRow *self, const VsEntry *entry, const VsRunSnapshot *run)
{
    gboolean failed = entry->state == VS_ENTRY_FAILED;
    gboolean under_way = run && run->steps > 0 && !failed && entry->state != VS_ENTRY_FINISHED;
    g_autoptr(GString) status = g_string_new(vs_entry_state_title(entry->state));
    if (under_way)
        vs_append_part(status, _("step %d of %d"), run->steps_done, run->steps);
    if (under_way && entry->state == VS_ENTRY_RUNNING && run->seconds_left > 0) {
        g_autofree char *left = vs_duration_text(run->seconds_left);
        vs_append_part(status, _("%s left"), left);
    }
    if (failed && entry->cause)
        vs_append_part(status, "%.*s", (int)strcspn(entry->cause, "\n"), entry->cause);
    vs_label_show(self->name, entry->run);
    vs_label_show(self->status, status->str);
    vs_widget_set_style(GTK_WIDGET(self->status), "error", failed);
    vs_widget_set_style(GTK_WIDGET(self->status), "dim-label", !failed);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), under_way);
    if (under_way)
        gtk_progress_bar_set_fraction(self->progress, (double)run->steps_done / run->steps);
}

static void vs_entry_row_dispose(GObject *object)
{
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_ENTRY_ROW);
    G_OBJECT_CLASS(vs_entry_row_parent_class)->dispose(object);
}

static void vs_entry_row_class_init(VsEntryRowClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_entry_row_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("entry-row.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsEntryRow, name);
    gtk_widget_class_bind_template_child(widget_class, VsEntryRow, status);
    gtk_widget_class_bind_template_child(widget_class, VsEntryRow, progress);
}

static void vs_entry_row_init(VsEntryRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
