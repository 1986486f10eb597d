#include "ui/evaluate/score-table.h"

#include <glib/gi18n-lib.h>

#include "ui/widgets.h"

enum { PART_INDENT = 18 };

GtkWidget *vs_paragraph_new(const char *text, const char *style_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", TRUE, NULL);
    /* After "selectable", which would make the Tab key stop at every paragraph. */
    gtk_widget_set_focusable(label, FALSE);
    gtk_widget_add_css_class(label, style_class);
    return label;
}

static GtkWidget *attach_label(GtkGrid *grid, int column, int line, const char *text,
                               GtkAccessibleRole role, const char *style_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "valign",
                                    GTK_ALIGN_BASELINE_CENTER, "accessible-role", role, NULL);
    gtk_widget_add_css_class(label, style_class);
    gtk_grid_attach(grid, label, column, line, 1, 1);
    return label;
}

/* Each column of the table is two of the grid: its values, and their intervals. */
static void attach_row(GtkGrid *grid, const VsScoreTable *table, guint index)
{
    const VsScoreRow *row = table->rows->pdata[index];
    const int line = (int)index + 1;
    g_autofree char *title = vs_score_row_text(row);
    GtkWidget *heading = attach_label(grid, 0, line, title, GTK_ACCESSIBLE_ROLE_ROW_HEADER,
                                      row->subject ? "dim-label" : "body");
    gtk_widget_set_margin_start(heading, row->subject ? PART_INDENT : 0);

    for (guint i = 0; i < table->columns->len; i++) {
        const VsScoreColumn *column = table->columns->pdata[i];
        g_autofree char *value = vs_score_value_text(row, i);
        g_autofree char *interval = vs_score_interval_text(row, i);
        g_autofree char *spoken = g_strjoin(", ", row->title, column->title, value, NULL);
        GtkWidget *cell =
            attach_label(grid, (2 * (int)i) + 1, line, value, GTK_ACCESSIBLE_ROLE_CELL, "score");
        vs_widget_set_style(cell, "heading", vs_score_is_best(table, row, i));
        gtk_accessible_update_property(GTK_ACCESSIBLE(cell), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken,
                                       -1);
        attach_label(grid, (2 * (int)i) + 2, line, interval, GTK_ACCESSIBLE_ROLE_CELL, "interval");
    }
}

static GtkWidget *figures_new(const VsScoreTable *table)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 6,
                                 "accessible-role", GTK_ACCESSIBLE_ROLE_TABLE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(grid), "tile");
    gtk_widget_add_css_class(GTK_WIDGET(grid), "score-table");
    gtk_accessible_update_property(GTK_ACCESSIBLE(grid), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   table->title, -1);
    for (guint i = 0; i < table->columns->len; i++) {
        const VsScoreColumn *column = table->columns->pdata[i];
        GtkWidget *title =
            g_object_new(GTK_TYPE_LABEL, "label", column->title, "xalign", 0.0, "accessible-role",
                         GTK_ACCESSIBLE_ROLE_COLUMN_HEADER, "css-classes",
                         (const char *[]){"heading", "score", NULL}, NULL);
        gtk_grid_attach(grid, title, (2 * (int)i) + 1, 0, 2, 1);
    }
    for (guint i = 0; i < table->rows->len; i++)
        attach_row(grid, table, i);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "vscrollbar-policy", GTK_POLICY_NEVER, "child",
                        grid, NULL);
}

GtkWidget *vs_score_table_widget_new(const VsScoreTable *table)
{
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 6));
    gtk_box_append(box, vs_paragraph_new(table->title, "title-4"));
    if (table->protocol) {
        GtkWidget *figures = figures_new(table);
        gtk_box_append(box, table->is_detail
                                ? g_object_new(GTK_TYPE_EXPANDER, "label", _("All Figures"),
                                               "child", figures, NULL)
                                : figures);
        gtk_box_append(box, vs_paragraph_new(table->protocol, "dim-label"));
    } else {
        gtk_box_append(box, vs_paragraph_new(table->missing, "warning"));
    }
    if (table->cause)
        gtk_box_append(box, vs_paragraph_new(table->cause, "dim-label"));
    return GTK_WIDGET(box);
}
