/* Tables as spreadsheets save them: cells between commas, semicolons or tabs, perhaps quoted. */
#pragma once

#include <glib.h>

/* A GStrv for each row, empty ones too, with the cells trimmed. `text` has \n after its lines.
 * Fails with VS_ERROR_BAD_INPUT. */
GPtrArray *vs_table_parse(const char *text, GError **error);
/* Adds a row of CSV in which a spreadsheet takes no cell for a formula. */
void vs_table_append(GString *table, const char *const *cells);
/* Adds a comma, and a number that reads the same in any locale. NAN leaves the cell empty. */
void vs_csv_append_number(GString *csv, double value);
