#include "app/evaluate/report-files.h"
#include "app/project/table.h"

/* The byte order mark makes spreadsheets read UTF-8. */
const char vs_report_csv_start[] =
    "\xEF\xBB\xBFtable,run,kind,metric,subject,protocol,frames,videos,value,low,high\r\n";

static void append_cell(GString *csv, const VsScoreTable *table, const VsScoreRow *row, guint index)
{
    const VsScoreColumn *column = table->columns->pdata[index];

    vs_table_append(csv, (const char *const[]){
                             table->key, column->run ? column->run : "", column->kind, row->key,
                             row->subject ? row->subject : "", table->protocol, NULL});
    /* Numbers go on in the same row unguarded, or a negative one would become text. */
    g_string_truncate(csv, csv->len - strlen("\r\n"));
    vs_csv_append_number(csv, table->frames);
    vs_csv_append_number(csv, table->videos);
    vs_csv_append_number(csv, row->cells[index].value);
    vs_csv_append_number(csv, row->cells[index].low);
    vs_csv_append_number(csv, row->cells[index].high);
    g_string_append(csv, "\r\n");
}

char *vs_report_csv(const VsReport *report)
{
    GString *csv = g_string_new(vs_report_csv_start);

    for (guint i = 0; i < report->tables->len; i++) {
        const VsScoreTable *table = report->tables->pdata[i];

        for (guint row = 0; table->protocol && row < table->rows->len; row++) {
            for (guint column = 0; column < table->columns->len; column++)
                append_cell(csv, table, table->rows->pdata[row], column);
        }
    }
    return g_string_free(csv, FALSE);
}
