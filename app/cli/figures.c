#include "app/cli/figures.h"

#include <glib/gi18n-lib.h>

enum { LINE_WIDTH = 100, GAP = 3 };

static void say_wrapped(VsCall *call, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    glong column = 0;

    for (GStrv word = words; *word; word++) {
        const glong length = g_utf8_strlen(*word, -1);

        if (column > 0 && column + 1 + length > LINE_WIDTH) {
            g_string_append_c(call->text, '\n');
            column = 0;
        }
        g_string_append_printf(call->text, "%s%s", column > 0 ? " " : "", *word);
        column += length + (column > 0);
    }
    g_string_append_c(call->text, '\n');
}

/* Line 0 has the titles of the columns, and column 0 those of the rows. */
static char *cell_text(const VsScoreTable *table, guint line, guint column)
{
    if (line == 0)
        return g_strdup(column > 0 ? ((VsScoreColumn *)table->columns->pdata[column - 1])->title
                                   : "");

    const VsScoreRow *row = table->rows->pdata[line - 1];

    if (column == 0) {
        g_autofree char *title = vs_score_row_text(row);

        return g_strconcat(row->subject ? "  " : "", title, NULL);
    }

    g_autofree char *value = vs_score_value_text(row, column - 1);
    g_autofree char *interval = vs_score_interval_text(row, column - 1);

    return *interval ? g_strdup_printf("%s (%s)", value, interval) : g_steal_pointer(&value);
}

static void say_figures(VsCall *call, const VsScoreTable *table)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    glong reach = 0;

    for (guint line = 0; line <= table->rows->len; line++)
        g_ptr_array_add(lines, g_string_new(NULL));
    for (guint column = 0; column <= table->columns->len; column++) {
        const int start = column > 0 ? (int)reach + GAP : 0;

        for (guint i = 0; i < lines->len; i++) {
            GString *line = lines->pdata[i];
            g_autofree char *text = cell_text(table, i, column);

            g_string_append_printf(line, "%*s%s", start - (int)g_utf8_strlen(line->str, -1), "",
                                   text);
            reach = MAX(reach, g_utf8_strlen(line->str, -1));
        }
    }
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *line = g_string_free(lines->pdata[i], FALSE);

        vs_say(call, "%s", line);
    }
}

static void say_table(VsCall *call, const VsScoreTable *table)
{
    vs_say(call, "%s", table->title);
    say_wrapped(call, table->protocol ? table->protocol : table->missing);
    if (table->cause)
        say_wrapped(call, table->cause);
    if (table->is_detail)
        vs_say(call, _("Its %u rows are in the report and the table."), table->rows->len);
    else if (table->protocol)
        say_figures(call, table);
    g_string_append_c(call->text, '\n');
}

void vs_say_report(VsCall *call, const VsReport *report)
{
    for (guint i = 0; i < report->tables->len; i++)
        say_table(call, report->tables->pdata[i]);
    for (guint i = 0; i < report->notes->len; i++)
        say_wrapped(call, report->notes->pdata[i]);
}
