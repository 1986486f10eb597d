#include "app/jobs/export-curves.h"

#include "app/evaluate/report-files.h"
#include "app/export/spool.h"
#include "app/export/tensorboard.h"
#include "app/jobs/job-private.h"
#include "app/project/run-record.h"
#include "app/project/run-series.h"
#include "app/project/staging.h"
#include "app/project/table.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <math.h>

#define CSV_START "run,step,seconds,"
#define EVENTS_PREFIX "events.out.tfevents."
#define EVENTS_SUFFIX ".verisim"

typedef struct {
    char *project, *out;
    GStrv asked;
    VsCurveFormat format;

    VsJob *job;
    GPtrArray *names, *series; /* of the runs */
    guint64 written;
    VsExportedCurves result;
} Export;

static gboolean add_run(Export *export, const char *project, const char *name, GError **error)
{
    g_autofree char *folder = vs_run_find(project, name, error);

    if (!folder)
        return FALSE;
    if (vs_run_is_imported(folder))
        return !export->asked ||
               vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The run %s holds another tool’s translations, and has no curves"), name);
    if (g_ptr_array_find_with_equal_func(export->names, name, g_str_equal, NULL))
        return TRUE;

    VsRunSeries *series = vs_run_series_read(folder, error);
    if (!series)
        return FALSE;
    g_ptr_array_add(export->names, g_strdup(name));
    g_ptr_array_add(export->series, series);
    export->result.runs++;
    export->result.steps += vs_run_series_steps(series);
    return TRUE;
}

static gboolean read_runs(Export *export, GError **error)
{
    g_autoptr(VsProject) project = vs_project_open(export->project, error);

    if (!project)
        return FALSE;

    const char *folder = vs_project_folder(project);
    g_auto(GStrv) names = export->asked ? g_strdupv(export->asked) : vs_run_list(folder);

    for (char **name = names; *name; name++)
        if (!add_run(export, folder, *name, error))
            return FALSE;
    return export->result.runs > 0 ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no trained run yet"),
                   vs_file_label(folder));
}

static gboolean end_step(Export *export, VsSpool *spool, GError **error)
{
    vs_job_report(export->job, _("Writing curves"), ++export->written, export->result.steps);
    return vs_job_may_continue(export->job, error) && vs_spool_drain(spool, error);
}

/* A hidden file beside its target, which no reader takes for that. */
static VsSpool *begin_file(const char *folder)
{
    g_autofree char *name = g_strdup_printf(".verisim-%08x", g_random_int());

    return vs_spool_new(folder, name);
}

static gboolean end_file(VsSpool *spool, gboolean is_whole, const char *path, GError **error)
{
    if (is_whole && vs_spool_flush(spool, error) && vs_file_rename(spool->path, path, error))
        return TRUE;
    vs_file_remove(spool->path, NULL);
    return FALSE;
}

/* The names of all runs' columns, by kind. */
static GPtrArray *list_columns(const Export *export)
{
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (VsSeriesKind kind = 0; kind < VS_SERIES_KINDS; kind++) {
        for (guint run = 0; run < export->series->len; run++) {
            const GArray *columns = vs_run_series_columns(export->series->pdata[run]);

            for (guint i = 0; i < columns->len; i++) {
                const VsSeriesColumn *column = &g_array_index(columns, VsSeriesColumn, i);
                if (column->kind == kind &&
                    !g_ptr_array_find_with_equal_func(names, column->name, g_str_equal, NULL))
                    g_ptr_array_add(names, column->name);
            }
        }
    }
    return names;
}

/* For each of `names`, the index of the run's column, or -1. */
static GArray *place_columns(const GArray *columns, const GPtrArray *names)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(int));

    for (guint i = 0; i < names->len; i++) {
        int place = (int)columns->len - 1;

        while (place >= 0 &&
               !g_str_equal(g_array_index(columns, VsSeriesColumn, place).name, names->pdata[i]))
            place--;
        g_array_append_val(places, place);
    }
    return places;
}

/* Nine digits give a float back exactly, and a setting has up to fifteen. */
static void add_number(GString *row, double value, VsSeriesKind kind)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isnan(value))
        g_string_append(row, g_ascii_formatd(text, sizeof text,
                                             kind == VS_SERIES_SETTING ? "%.15g" : "%.9g", value));
}

static gboolean add_rows(Export *export, guint run, const GPtrArray *names, VsSpool *spool,
                         GError **error)
{
    VsRunSeries *series = export->series->pdata[run];
    const GArray *columns = vs_run_series_columns(series);
    g_autoptr(GArray) places = place_columns(columns, names);
    g_autoptr(GString) cell = g_string_new(NULL);
    gboolean turn = FALSE;

    vs_table_append(cell, (const char *[]){export->names->pdata[run], NULL});
    g_string_truncate(cell, cell->len - strlen("\r\n"));
    for (int step = 1; step <= vs_run_series_steps(series); step++) {
        const double *values = vs_run_series_next(series, &turn);

        g_string_append_printf(spool->text, "%s,%d", cell->str, step);
        for (guint i = 0; i < places->len; i++) {
            int place = g_array_index(places, int, i);

            g_string_append_c(spool->text, ',');
            if (place >= 0)
                add_number(spool->text, values[place],
                           g_array_index(columns, VsSeriesColumn, place).kind);
        }
        g_string_append(spool->text, "\r\n");
        if (!end_step(export, spool, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_csv(Export *export, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(export->out);
    g_autoptr(GPtrArray) names = list_columns(export);
    g_autoptr(VsSpool) spool = begin_file(folder);

    if (g_file_test(export->out, G_FILE_TEST_IS_DIR) || g_str_has_suffix(export->out, "/"))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s is a folder. Name a CSV file, or give --format tensorboard"),
                       vs_file_label(export->out));
    if (g_file_test(export->out, G_FILE_TEST_EXISTS) &&
        !vs_file_begins_with(export->out, CSV_START))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s exists, and is not an earlier export of curves. Choose another name"),
                       vs_file_label(export->out));

    gboolean going = vs_file_make_folder(folder, error);
    g_string_append(spool->text, "run,step,");
    vs_table_append(spool->text, (const char *const *)names->pdata);
    for (guint run = 0; going && run < export->series->len; run++)
        going = add_rows(export, run, names, spool, error);
    return end_file(spool, going, export->out, error);
}

/* TensorBoard keeps a random part of a long series, so a setting is given only where it turns. */
static gboolean add_events(Export *export, VsRunSeries *series, VsSpool *spool, GError **error)
{
    const GArray *columns = vs_run_series_columns(series);
    g_autoptr(GString) summary = g_string_new(NULL);
    double time = (double)vs_run_series_created(series);
    gboolean turn = FALSE;

    vs_events_begin(spool->text, time);
    for (int step = 1; step <= vs_run_series_steps(series); step++) {
        const double *values = vs_run_series_next(series, &turn);

        for (guint i = 0; i < columns->len; i++) {
            const VsSeriesColumn *column = &g_array_index(columns, VsSeriesColumn, i);

            if (!isfinite(values[i]) || (column->kind == VS_SERIES_SETTING && !turn))
                continue;
            vs_events_add_scalar(summary, column->tag, (float)values[i]);
            time += column->kind == VS_SERIES_TIME ? values[i] : 0;
        }
        vs_events_add_step(spool->text, time, step, summary);
        if (!end_step(export, spool, error))
            return FALSE;
    }
    return TRUE;
}

/* TensorBoard's Python loader never gets past a file that was removed under it, so that is emptied,
 * and goes with the next export. */
static gboolean retire(const char *path, GError **error)
{
    GStatBuf status;

    return g_stat(path, &status) == 0 && status.st_size > 0 ? vs_file_write(path, "", 0, error)
                                                            : vs_file_remove(path, error);
}

/* A TensorBoard that is running reads no file twice, so each export has a later name. */
static gboolean write_events(Export *export, guint run, GError **error)
{
    g_autofree char *folder = g_build_filename(export->out, export->names->pdata[run], NULL);
    g_auto(GStrv) before = vs_folder_names(folder);
    gint64 now = g_get_real_time();
    g_autofree char *path =
        g_strdup_printf("%s/" EVENTS_PREFIX "%010" G_GINT64_FORMAT ".%06d" EVENTS_SUFFIX, folder,
                        now / G_USEC_PER_SEC, (int)(now % G_USEC_PER_SEC));
    g_autoptr(VsSpool) spool = begin_file(folder);

    for (char **name = before; *name; name++)
        if (strstr(*name, "tfevents") && !g_str_has_suffix(*name, EVENTS_SUFFIX))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s holds another program’s events, which TensorBoard would mix with "
                             "these. Choose another folder"),
                           vs_file_label(folder));

    gboolean going = vs_file_make_folder(folder, error) &&
                     add_events(export, export->series->pdata[run], spool, error);
    going = end_file(spool, going, path, error);
    for (char **name = before; going && *name; name++) {
        g_autofree char *older = g_build_filename(folder, *name, NULL);

        if (g_pattern_match_simple(EVENTS_PREFIX "*" EVENTS_SUFFIX, *name))
            going = retire(older, error);
    }
    return going;
}

static gboolean run_job(VsJob *job, gpointer state, GError **error)
{
    Export *export = state;
    gboolean going = read_runs(export, error);

    export->job = job;
    if (export->format == VS_CURVES_CSV)
        return going && write_csv(export, error);
    for (guint run = 0; going && run < export->series->len; run++)
        going = write_events(export, run, error);
    return going;
}

static void free_export(gpointer state)
{
    Export *export = state;

    g_ptr_array_unref(export->series);
    g_ptr_array_unref(export->names);
    g_strfreev(export->asked);
    g_free(export->project);
    g_free(export->out);
    g_free(export);
}

static const VsJobKind job_kind = {run_job, free_export};

VsJob *vs_export_curves_job_new(const char *project, const char *const *runs, VsCurveFormat format,
                                const char *out)
{
    Export *export = g_new(Export, 1);

    *export =
        (Export){.project = g_strdup(project),
                 .out = g_strdup(out),
                 .asked = runs && *runs ? g_strdupv((GStrv)runs) : NULL,
                 .format = format,
                 .names = g_ptr_array_new_with_free_func(g_free),
                 .series = g_ptr_array_new_with_free_func((GDestroyNotify)vs_run_series_free)};
    return vs_job_new(&job_kind, export);
}

const VsExportedCurves *vs_export_curves_job_result(VsJob *job)
{
    return &((Export *)vs_job_state(job, &job_kind))->result;
}
