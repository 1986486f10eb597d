#include "ui/data/folder-list.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"
#include "ui/wording.h"

static void add_button(GtkWidget *row, const char *icon, const char *tooltip, const char *action,
                       const VsDataset *dataset)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tooltip,
                                     "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "x", dataset->id);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
}

static GtkWidget *row_new(const VsDataset *dataset, VsDomainKind domain)
{
    g_autofree char *name = g_filename_display_basename(dataset->folder);
    g_autofree char *path = vs_path_text(dataset->folder);
    g_autofree char *count = vs_frame_count_text(dataset->frames->len, dataset->masks);
    g_autoptr(GString) subtitle = g_string_new(vs_domain_title(domain));
    vs_append_part(subtitle, "%s", dataset->missing ? _("no longer there") : count);
    vs_append_part(subtitle, _("layout: %s"), dataset->known ? dataset->known : dataset->layout);
    for (guint i = 0; i < dataset->notes->len; i++)
        g_string_append_printf(subtitle, "\n%s", (char *)g_ptr_array_index(dataset->notes, i));

    GtkWidget *row = vs_text_row_new(name, subtitle->str);
    gtk_widget_set_tooltip_text(row, path);
    vs_widget_set_style(row, "error", dataset->missing);
    if (dataset->missing)
        add_button(row, "folder-open-symbolic", _("Point to Its New Place"), "data.relink",
                   dataset);
    else
        add_button(row, "view-refresh-symbolic", _("Read Afresh"), "data.read-again", dataset);
    add_button(row, "list-remove-symbolic", _("Remove From Project"), "data.remove", dataset);
    return row;
}

void vs_folder_list_show(GtkListBox *list, const VsProjectSnapshot *snapshot)
{
    gtk_list_box_remove_all(list);
    for (int domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *datasets = snapshot->domains[domain].datasets;
        for (guint i = 0; i < datasets->len; i++)
            gtk_list_box_append(list, row_new(g_ptr_array_index(datasets, i), domain));
    }
    gtk_widget_set_visible(GTK_WIDGET(list), gtk_list_box_get_row_at_index(list, 0) != NULL);
}

const VsDataset *vs_folder_list_find(GtkListBox *list, const VsProjectSnapshot *snapshot, gint64 id,
                                     VsDomainKind *domain)
{
    GtkWidget *focus = id ? NULL : gtk_widget_get_focus_child(GTK_WIDGET(list));
    int wanted = focus ? gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(focus)) : -1;
    int row = 0;
    for (*domain = 0; *domain < VS_DOMAIN_COUNT; ++*domain) {
        const GPtrArray *datasets = snapshot->domains[*domain].datasets;
        for (guint i = 0; i < datasets->len; i++) {
            const VsDataset *dataset = g_ptr_array_index(datasets, i);
            if (row++ == wanted || dataset->id == id)
                return dataset;
        }
    }
    return NULL;
}
