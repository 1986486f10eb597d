#include "ui/train/difference-table.h"

#include <glib/gi18n-lib.h>

#include "app/project/run-watch.h"
#include "ui/charts/series-style.h"
#include "ui/train/run-history.h"
#include "ui/widgets.h"
#include "ui/wording.h"

struct _VsDifferenceTable {
    GtkGrid parent_instance;
    GStrv cells; /* as shown, row by row */
};

G_DEFINE_FINAL_TYPE(VsDifferenceTable, vs_difference_table, GTK_TYPE_GRID)

static const VsSettings *settings_at(const GPtrArray *runs, guint index)
{
    return ((VsRunSnapshot *)runs->pdata[index])->settings;
}

/* The method and the preset first, and then as in the settings' table. */
static int compare_columns(gconstpointer a, gconstpointer b)
{
    guintptr first = (guintptr)vs_setting_find(((const VsDifference *)a)->name);
    guintptr second = (guintptr)vs_setting_find(((const VsDifference *)b)->name);
    return (first > second) - (first < second);
}

/* As VsDifference, of which the name and the first run's value count. */
static GArray *find_columns(const GPtrArray *runs)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(VsDifference));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 1; i < runs->len; i++) {
        g_autoptr(GArray) found =
            vs_settings_differences(settings_at(runs, 0), settings_at(runs, i));
        for (guint j = 0; j < found->len; j++)
            if (g_hash_table_add(seen, (gpointer)g_array_index(found, VsDifference, j).name))
                g_array_append_val(columns, g_array_index(found, VsDifference, j));
    }
    g_array_sort(columns, compare_columns);
    return columns;
}

static const char *value_text(const VsDifference *column, const GArray *own)
{
    const char *text = column->first;
    for (guint i = 0; i < own->len; i++)
        if (g_str_equal(g_array_index(own, VsDifference, i).name, column->name))
            text = g_array_index(own, VsDifference, i).second;
    return text ? text : "–";
}

/* Runs that end with the same settings may have come there by different ways. */
static char *course_text(const VsRunSnapshot *run)
{
    g_autofree char *origin = vs_origin_text(&run->record->lineage);
    GString *text = g_string_new(origin);
    guint count = vs_run_count_changes(run);
    if (count > 0)
        vs_append_part(text, g_dngettext(GETTEXT_PACKAGE, "%u change", "%u changes", count), count);
    return g_string_free(text, FALSE);
}

static GStrv list_cells(const GPtrArray *runs, const GArray *columns)
{
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    g_strv_builder_add(cells,
                       columns->len > 0 ? _("Settings that differ") : _("No setting differs"));
    for (guint j = 0; j < columns->len; j++)
        g_strv_builder_add(cells, vs_setting_title(g_array_index(columns, VsDifference, j).name));
    g_strv_builder_add(cells, "");
    for (guint i = 0; i < runs->len; i++) {
        const VsRunSnapshot *run = runs->pdata[i];
        g_autoptr(GArray) own = vs_settings_differences(settings_at(runs, 0), run->settings);
        g_autofree char *course = course_text(run);
        g_strv_builder_add(cells, run->name);
        for (guint j = 0; j < columns->len; j++)
            g_strv_builder_add(cells, value_text(&g_array_index(columns, VsDifference, j), own));
        g_strv_builder_add(cells, course);
    }
    return g_strv_builder_end(cells);
}

void vs_difference_table_show(VsDifferenceTable *self, const GPtrArray *runs)
{
    g_autoptr(GArray) columns = find_columns(runs);
    g_auto(GStrv) cells = list_cells(runs, columns);
    if (self->cells && g_strv_equal((const char *const *)cells, (const char *const *)self->cells))
        return;
    vs_widget_remove_children(GTK_WIDGET(self));
    int width = (int)columns->len + 2;
    for (int i = 0; cells[i]; i++) {
        int row = i / width, column = i % width;
        GtkWidget *cell = row > 0 && column == 0 ? vs_series_key_new(row - 1, cells[i])
                                                 : g_object_new(GTK_TYPE_LABEL, "label", cells[i],
                                                                "xalign", 0.0, NULL);
        gboolean is_value = column > 0 && column < width - 1;
        if (column == 0) /* The names keep their room, and the table scrolls. */
            gtk_label_set_ellipsize(GTK_LABEL(row > 0 ? gtk_widget_get_last_child(cell) : cell),
                                    PANGO_ELLIPSIZE_NONE);
        if (row == 0 && is_value)
            gtk_widget_set_tooltip_text(cell,
                                        g_array_index(columns, VsDifference, column - 1).name);
        vs_widget_set_style(cell, "caption-heading", row == 0);
        vs_widget_set_style(cell, "dim-label", column == width - 1);
        vs_widget_set_style(cell, "differs",
                            row > 0 && is_value && !g_str_equal(cells[i], cells[width + column]));
        gtk_grid_attach(GTK_GRID(self), cell, column, row, 1, 1);
    }
    g_strfreev(self->cells);
    self->cells = g_steal_pointer(&cells);
}

static void vs_difference_table_finalize(GObject *object)
{
    g_strfreev(VS_DIFFERENCE_TABLE(object)->cells);
    G_OBJECT_CLASS(vs_difference_table_parent_class)->finalize(object);
}

static void vs_difference_table_class_init(VsDifferenceTableClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = vs_difference_table_finalize;
}

static void vs_difference_table_init(VsDifferenceTable *self)
{
    g_object_set(self, "row-spacing", 2, "column-spacing", 24, NULL);
}
