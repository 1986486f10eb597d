#include "app/project/table.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Behind an apostrophe, a cell that begins with one of these stays text. */
static const char FORMULA_SIGNS[] = "=+-@'";

/* The first that the text has, since the heading's words hold none. */
static char find_separator(const char *text)
{
    const char *first = strpbrk(text, ",;\t");

    return (char)(first ? *first : ',');
}

/* Returns where the cell ends, or NULL if its quotes do not close. */
static const char *read_cell(const char *next, char separator, GString *cell)
{
    next += strspn(next, " ");
    if (*next == '"') {
        for (next++; next[0] != '"' || next[1] == '"'; next += 1 + (*next == '"')) {
            if (!*next)
                return NULL;
            g_string_append_c(cell, *next);
        }
        next++;
    }
    for (; *next && *next != separator && *next != '\n'; next++)
        g_string_append_c(cell, *next);
    return next;
}

GPtrArray *vs_table_parse(const char *text, GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    char separator = find_separator(text);

    for (const char *next = text; next;) {
        g_autoptr(GString) cell = g_string_new(NULL);

        next = read_cell(next, separator, cell);
        if (!next) {
            vs_fail(error, VS_ERROR_BAD_INPUT, _("A quotation mark in row %u is never closed"),
                    rows->len + 1);
            return NULL;
        }

        const char *content = g_strstrip(cell->str);

        g_strv_builder_add(
            row, content + (content[0] == '\'' && content[1] && strchr(FORMULA_SIGNS, content[1])));
        if (*next != separator)
            g_ptr_array_add(rows, g_strv_builder_end(row));
        next = *next ? next + 1 : NULL;
    }
    return g_steal_pointer(&rows);
}

void vs_table_append(GString *table, const char *const *cells)
{
    for (; *cells; cells++) {
        g_autoptr(GString) cell = g_string_new(*cells);
        const char *quote = strpbrk(*cells, ",;\t\n\"") ? "\"" : "";

        if (**cells && strchr(FORMULA_SIGNS, **cells))
            g_string_prepend_c(cell, '\'');
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_printf(table, "%s%s%s%s", quote, cell->str, quote, cells[1] ? "," : "\r\n");
    }
}

void vs_csv_append_number(GString *csv, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf(csv, ",%s",
                           isnan(value) ? "" : g_ascii_formatd(text, sizeof text, "%.8g", value));
}
