#include "app/evaluate/report.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void free_column(gpointer data)
{
    VsScoreColumn *column = data;

    g_free(column->kind);
    g_free(column->run);
    g_free(column->title);
    g_free(column);
}

static void free_row(gpointer data)
{
    VsScoreRow *row = data;

    g_free(row->key);
    g_free(row->subject);
    g_free(row->title);
    g_free(row->cells);
    g_free(row);
}

static void free_table(gpointer data)
{
    VsScoreTable *table = data;

    g_free(table->key);
    g_free(table->title);
    g_free(table->protocol);
    g_free(table->missing);
    g_free(table->cause);
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->rows);
    g_free(table);
}

static void free_example(gpointer data)
{
    VsExample *example = data;

    g_free(example->caption);
    g_strfreev(example->pictures);
    g_free(example);
}

static void free_legend_entry(gpointer data)
{
    g_free(((VsLegendEntry *)data)->name);
    g_free(data);
}

VsReport *vs_report_new(void)
{
    VsReport *report = g_atomic_rc_box_new0(VsReport);

    report->runs = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    report->tables = g_ptr_array_new_with_free_func(free_table);
    report->notes = g_ptr_array_new_with_free_func(g_free);
    report->examples = g_ptr_array_new_with_free_func(free_example);
    report->legend = g_ptr_array_new_with_free_func(free_legend_entry);
    return report;
}

VsReport *vs_report_ref(VsReport *report)
{
    return g_atomic_rc_box_acquire(report);
}

static void clear_report(gpointer data)
{
    VsReport *report = data;

    g_free(report->project);
    g_free(report->date);
    g_free(report->split);
    g_free(report->retrieval);
    g_clear_pointer(&report->options, json_object_unref);
    g_clear_pointer(&report->sources, json_object_unref);
    g_ptr_array_unref(report->runs);
    g_ptr_array_unref(report->tables);
    g_ptr_array_unref(report->notes);
    g_ptr_array_unref(report->examples);
    g_ptr_array_unref(report->legend);
}

void vs_report_unref(VsReport *report)
{
    g_atomic_rc_box_release_full(report, clear_report);
}

VsScoreTable *vs_report_add_table(VsReport *report, const char *key, const char *title)
{
    VsScoreTable *table = g_new(VsScoreTable, 1);

    *table = (VsScoreTable){.key = g_strdup(key),
                            .title = g_strdup(title),
                            .columns = g_ptr_array_new_with_free_func(free_column),
                            .rows = g_ptr_array_new_with_free_func(free_row)};
    g_ptr_array_add(report->tables, table);
    return table;
}

void vs_score_table_add_column(VsScoreTable *table, const char *kind, const char *run,
                               const char *title)
{
    g_assert(table->rows->len == 0);

    VsScoreColumn *column = g_new(VsScoreColumn, 1);

    *column = (VsScoreColumn){g_strdup(kind), g_strdup(run), g_strdup(title)};
    g_ptr_array_add(table->columns, column);
}

VsScoreRow *vs_score_table_add_row(VsScoreTable *table, const char *key, const char *subject,
                                   const char *title)
{
    VsScoreRow *row = g_new(VsScoreRow, 1);

    *row = (VsScoreRow){.key = g_strdup(key),
                        .subject = g_strdup(subject),
                        .title = g_strdup(title),
                        .is_share = TRUE,
                        .cells = g_new(VsEstimate, table->columns->len)};
    for (guint i = 0; i < table->columns->len; i++)
        row->cells[i] = vs_estimate_without_interval(NAN);
    g_ptr_array_add(table->rows, row);
    return row;
}

void vs_score_table_fill(VsScoreTable *table, guint column, const VsStatistic *statistic,
                         guint64 seed)
{
    g_assert(statistic->figures == table->rows->len);

    g_autofree VsEstimate *estimates = vs_bootstrap(statistic, seed);

    for (guint i = 0; i < table->rows->len; i++)
        ((VsScoreRow *)table->rows->pdata[i])->cells[column] = estimates[i];
}

void vs_report_add_legend(VsReport *report, const char *name, guint32 color)
{
    VsLegendEntry *entry = g_new(VsLegendEntry, 1);

    *entry = (VsLegendEntry){g_strdup(name), color};
    g_ptr_array_add(report->legend, entry);
}

void vs_report_add_example(VsReport *report, const char *caption, GStrv pictures)
{
    VsExample *example = g_new(VsExample, 1);

    example->caption = g_strdup(caption);
    example->pictures = pictures;
    g_ptr_array_add(report->examples, example);
}

const VsScoreTable *vs_report_table(const VsReport *report, const char *key)
{
    for (guint i = 0; i < report->tables->len; i++) {
        if (g_str_equal(((const VsScoreTable *)report->tables->pdata[i])->key, key))
            return report->tables->pdata[i];
    }
    return NULL;
}

const VsScoreRow *vs_score_table_row(const VsScoreTable *table, const char *key)
{
    for (guint i = 0; table && i < table->rows->len; i++) {
        const VsScoreRow *row = table->rows->pdata[i];

        if (!row->subject && g_str_equal(row->key, key))
            return row;
    }
    return NULL;
}

static gboolean is_ceiling(const VsScoreTable *table, guint column)
{
    return g_str_equal(((VsScoreColumn *)table->columns->pdata[column])->kind, VS_CEILING_COLUMN);
}

gboolean vs_score_is_best(const VsScoreTable *table, const VsScoreRow *row, guint column)
{
    const double sign = row->lower_is_better ? -1 : 1;
    gboolean beats_one = FALSE;

    if (row->is_neutral || is_ceiling(table, column))
        return FALSE;
    for (guint other = 0; other < table->columns->len; other++) {
        if (other == column || is_ceiling(table, other) || isnan(row->cells[other].value))
            continue;
        beats_one = sign * row->cells[column].value > sign * row->cells[other].value;
        if (!beats_one)
            break;
    }
    return beats_one;
}

char *vs_score_row_text(const VsScoreRow *row)
{
    return row->subject || row->is_neutral
               ? g_strdup(row->title)
               : g_strconcat(row->title, row->lower_is_better ? " ↓" : " ↑", NULL);
}

/* Distances range over many powers of ten, so they get four digits wherever those lie. */
static int decimals_of(const VsScoreRow *row, guint column)
{
    const double size = fabs(row->cells[column].value);

    if (row->is_count)
        return 0;
    return row->is_share || size == 0 ? 3 : (int)CLAMP(3 - floor(log10(size)), 0, 8);
}

char *vs_score_value_text(const VsScoreRow *row, guint column)
{
    const double value = row->cells[column].value;

    return isnan(value) ? g_strdup("–") : g_strdup_printf("%.*f", decimals_of(row, column), value);
}

char *vs_score_interval_text(const VsScoreRow *row, guint column)
{
    const VsEstimate cell = row->cells[column];

    if (isnan(cell.value) || isnan(cell.low))
        return g_strdup("");

    const int decimals = decimals_of(row, column);

    /* Translators: the two ends of an interval. */
    return g_strdup_printf(_("%.*f to %.*f"), decimals, cell.low, decimals, cell.high);
}
