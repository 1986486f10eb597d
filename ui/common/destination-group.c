#include "ui/common/destination-group.h"

#include "ui/common/folder-row.h"
#include "ui/widgets.h"

struct _VsDestinationGroup {
    AdwPreferencesGroup parent_instance;
    GtkEditable *name_row;
    VsFolderRow *location_row;
    GtkWidget *refusal;
    char *suggestion;
};

G_DEFINE_FINAL_TYPE(VsDestinationGroup, vs_destination_group, ADW_TYPE_PREFERENCES_GROUP)

static guint changed_signal;

static char *dup_valid_name(VsDestinationGroup *self)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(self->name_row)));
    if (strchr(name, G_DIR_SEPARATOR) || strspn(name, ".") == strlen(name))
        return NULL;
    return g_steal_pointer(&name);
}

static void on_changed(VsDestinationGroup *self)
{
    g_autofree char *name = dup_valid_name(self);
    gtk_widget_set_visible(self->refusal, !name);
    vs_widget_set_style(GTK_WIDGET(self->name_row), "error", !name);
    g_signal_emit(self, changed_signal, 0);
}

static void vs_destination_group_dispose(GObject *object)
{
    g_clear_pointer(&VS_DESTINATION_GROUP(object)->suggestion, g_free);
    gtk_widget_dispose_template(GTK_WIDGET(object), VS_TYPE_DESTINATION_GROUP);
    G_OBJECT_CLASS(vs_destination_group_parent_class)->dispose(object);
}

static void vs_destination_group_class_init(VsDestinationGroupClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = vs_destination_group_dispose;
    changed_signal = vs_signal_new(klass, "changed", 0);
    g_type_ensure(VS_TYPE_FOLDER_ROW);
    gtk_widget_class_set_template_from_resource(widget_class, VS_RESOURCE("destination-group.ui"));
    gtk_widget_class_bind_template_child(widget_class, VsDestinationGroup, name_row);
    gtk_widget_class_bind_template_child(widget_class, VsDestinationGroup, location_row);
    gtk_widget_class_bind_template_child(widget_class, VsDestinationGroup, refusal);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
}

static void vs_destination_group_init(VsDestinationGroup *self)
{
    self->suggestion = g_strdup("");
    gtk_widget_init_template(GTK_WIDGET(self));
    vs_folder_row_set_path(self->location_row, g_get_home_dir());
}

void vs_destination_group_set_location(VsDestinationGroup *self, const char *location)
{
    vs_folder_row_set_path(self->location_row, location);
}

void vs_destination_group_suggest_name(VsDestinationGroup *self, const char *name)
{
    if (g_str_equal(gtk_editable_get_text(self->name_row), self->suggestion) &&
        g_set_str(&self->suggestion, name))
        gtk_editable_set_text(self->name_row, name);
}

char *vs_destination_group_dup_path(VsDestinationGroup *self)
{
    g_autofree char *name = dup_valid_name(self);
    return name ? g_build_filename(vs_folder_row_get_path(self->location_row), name, NULL) : NULL;
}
