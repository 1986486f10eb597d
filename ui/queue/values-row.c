#include "ui/queue/values-row.h"

#include <glib/gi18n-lib.h>

#include "engine/methods/settings.h"
#include "ui/widgets.h"

struct _VsValuesRow {
    AdwActionRow parent_instance;
    GtkDropDown *setting;
    GtkEntry *values;
};

G_DEFINE_FINAL_TYPE(VsValuesRow, vs_values_row, ADW_TYPE_ACTION_ROW)

static guint edited_signal;

static const VsSetting *chosen_setting(VsValuesRow *self)
{
    gsize count = 0;
    return &vs_setting_table(&count)[gtk_drop_down_get_selected(self->setting)];
}

static void on_edited(VsValuesRow *self)
{
    const VsSetting *setting = chosen_setting(self);
    g_autofree char *choices = setting->choices ? g_strjoinv(", ", (GStrv)setting->choices) : NULL;
    g_autofree char *example = g_strdup_printf("%s%s …", choices ? choices : setting->paper,
                                               setting->type == VS_SETTING_LIST ? " /" : ",");
    gtk_entry_set_placeholder_text(self->values, example);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self), _(setting->title));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self), _(setting->help));
    g_signal_emit(self, edited_signal, 0);
}

static void vs_values_row_class_init(VsValuesRowClass *klass)
{
    edited_signal = vs_signal_new(klass, "edited", 0);
}

static void vs_values_row_init(VsValuesRow *self)
{
    adw_preferences_row_set_use_markup(ADW_PREFERENCES_ROW(self), FALSE);
    self->setting = GTK_DROP_DOWN(gtk_drop_down_new(
        NULL, gtk_property_expression_new(GTK_TYPE_STRING_OBJECT, NULL, "string")));
    g_object_set(self->setting, "valign", GTK_ALIGN_CENTER, "enable-search", TRUE,
                 "search-match-mode", GTK_STRING_FILTER_MATCH_MODE_SUBSTRING, NULL);
    self->values = g_object_new(GTK_TYPE_ENTRY, "valign", GTK_ALIGN_CENTER, "width-chars", 18,
                                "activates-default", TRUE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->setting), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Setting"), -1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->values), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Its values"), -1);
    adw_action_row_add_suffix(ADW_ACTION_ROW(self), GTK_WIDGET(self->setting));
    adw_action_row_add_suffix(ADW_ACTION_ROW(self), GTK_WIDGET(self->values));
}

VsValuesRow *vs_values_row_new(const char *setting, const char *values)
{
    VsValuesRow *self = g_object_new(VS_TYPE_VALUES_ROW, NULL);
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);
    for (gsize i = 0; i < count; i++)
        gtk_string_list_append(names, table[i].name);
    gtk_drop_down_set_model(self->setting, G_LIST_MODEL(names));
    gtk_drop_down_set_selected(self->setting, vs_setting_find(setting) - table);
    gtk_editable_set_text(GTK_EDITABLE(self->values), values);
    g_signal_connect_object(self->setting, "notify::selected", G_CALLBACK(on_edited), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->values, "changed", G_CALLBACK(on_edited), self,
                            G_CONNECT_SWAPPED);
    on_edited(self);
    return self;
}

char *vs_values_row_assignment(VsValuesRow *self)
{
    const char *values = gtk_editable_get_text(GTK_EDITABLE(self->values));
    return values[strspn(values, " ")] ? g_strconcat(chosen_setting(self)->name, "=", values, NULL)
                                       : NULL;
}
