#include "app/queue/results-files.h"

#include "app/evaluate/report-files.h"
#include "app/evaluate/report-json.h"
#include "app/project/document.h"
#include "app/project/table.h"
#include "app/queue/plot.h"

#define FORMAT "verisim-sweep-results"
/* The byte order mark makes spreadsheets read UTF-8. */
#define CSV_START "\xEF\xBB\xBFsweep,split,method,"

static void describe_settings(const VsSweepResults *results, const VsSweepRun *run,
                              JsonObject *json)
{
    json_object_set_string_member(json, "method", vs_json_text(run->values, VS_AXIS_METHOD));

    JsonObject *settings = vs_json_add_object(json, "settings");

    for (guint i = 0; i < results->axes->len; i++) {
        const char *name = results->axes->pdata[i];

        if (!g_str_equal(name, VS_AXIS_METHOD))
            json_object_set_string_member(settings, name, vs_json_text(run->values, name));
    }
}

static void describe_figures(const VsSweepResults *results, const VsSweepRun *run, JsonObject *json)
{
    json_object_set_member(json, "consistency",
                           vs_json_number_new(vs_sweep_value(results, results->consistency, run)));
    json_object_set_member(json, "realism",
                           vs_json_number_new(vs_sweep_value(results, results->realism, run)));

    JsonObject *figures = vs_json_add_object(json, "figures");

    for (guint i = 0; i < results->measures->len; i++) {
        const VsScoreRow *measure = results->measures->pdata[i];

        json_object_set_member(figures, measure->key,
                               vs_json_number_new(vs_sweep_value(results, measure, run)));
    }
}

static void describe_run(const VsSweepResults *results, const VsSweepRun *run, JsonObject *json)
{
    json_object_set_string_member(json, "run", run->run);
    describe_settings(results, run, json);
    json_object_set_int_member(json, "seed",
                               g_ascii_strtoll(vs_json_text(run->values, VS_AXIS_SEED), NULL, 10));
    json_object_set_boolean_member(json, "measured", vs_sweep_is_measured(results, run));
    json_object_set_boolean_member(json, "steered", run->steered);
    describe_figures(results, run, json);
}

static void put_spread(JsonObject *parent, const char *key, VsEstimate spread)
{
    JsonObject *json = vs_json_add_object(parent, key);

    json_object_set_member(json, "mean", vs_json_number_new(spread.value));
    json_object_set_member(json, "min", vs_json_number_new(spread.low));
    json_object_set_member(json, "max", vs_json_number_new(spread.high));
}

static void describe_group(const VsSweepResults *results, const VsSweepGroup *group,
                           JsonObject *json)
{
    json_object_set_string_member(json, "label", group->label);
    describe_settings(results, group->runs->pdata[0], json);
    json_object_set_int_member(json, "seeds", group->measured);
    json_object_set_boolean_member(json, "unbeaten", group->unbeaten);
    put_spread(json, "consistency", vs_sweep_spread(results, results->consistency, group));
    put_spread(json, "realism", vs_sweep_spread(results, results->realism, group));

    JsonObject *figures = vs_json_add_object(json, "figures");

    for (guint i = 0; i < results->measures->len; i++) {
        const VsScoreRow *measure = results->measures->pdata[i];

        put_spread(figures, measure->key, vs_sweep_spread(results, measure, group));
    }
}

void vs_sweep_results_describe(const VsSweepResults *results, JsonObject *json)
{
    const GPtrArray *notes = results->summary->notes;

    json_object_set_string_member(json, "sweep", results->sweep->name);
    json_object_set_string_member(json, "preset", results->sweep->preset);
    json_object_set_string_member(json, "split", results->report ? results->report->split : NULL);
    json_object_set_string_member(json, "consistency_measure",
                                  results->consistency ? results->consistency->key : NULL);
    json_object_set_string_member(json, "realism_measure",
                                  results->realism ? results->realism->key : NULL);

    JsonArray *groups = vs_json_add_array(json, "groups");
    JsonArray *runs = vs_json_add_array(json, "runs");

    for (guint i = 0; i < results->groups->len; i++)
        describe_group(results, results->groups->pdata[i], vs_json_add_element(groups));
    for (guint i = 0; i < results->sweep->runs->len; i++)
        describe_run(results, results->sweep->runs->pdata[i], vs_json_add_element(runs));
    describe_figures(results, NULL, vs_json_add_object(json, "untranslated"));
    vs_json_put_texts(json, "notes", (char *const *)notes->pdata, notes->len);
}

static char *print_json(gconstpointer results)
{
    g_autoptr(JsonObject) json = vs_document_new(FORMAT);

    vs_sweep_results_describe(results, json);
    return vs_json_print(json);
}

/* Begins a row with the settings of `run` and then `last`, or with NULL the heading. */
static void begin_row(GString *csv, const VsSweepResults *results, const VsSweepRun *run,
                      const char *last)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    if (run) {
        g_ptr_array_add(cells, results->sweep->name);
        g_ptr_array_add(cells, results->report ? results->report->split : (char *)"");
        g_ptr_array_add(cells, (char *)vs_json_text(run->values, VS_AXIS_METHOD));
    }
    for (guint i = 0; i < results->axes->len; i++) {
        const char *name = results->axes->pdata[i];
        const char *cell = run ? vs_json_text(run->values, name) : name;

        if (!g_str_equal(name, VS_AXIS_METHOD))
            g_ptr_array_add(cells, (char *)(cell ? cell : ""));
    }
    g_ptr_array_add(cells, (char *)last);
    vs_table_append(csv, (const char *const *)cells->pdata);
    /* Numbers go on in the same row unguarded, or a negative one would become text. */
    g_string_truncate(csv, csv->len - strlen("\r\n"));
}

static const char *key_of(const VsSweepResults *results, guint measure)
{
    return ((const VsScoreRow *)results->measures->pdata[measure])->key;
}

static char *print_groups(gconstpointer data)
{
    const VsSweepResults *results = data;
    GString *csv = g_string_new(CSV_START);

    begin_row(csv, results, NULL, "unbeaten");
    g_string_append(csv, ",seeds");
    for (guint k = 0; k < results->measures->len; k++)
        g_string_append_printf(csv, ",%s_mean,%s_min,%s_max", key_of(results, k),
                               key_of(results, k), key_of(results, k));
    for (guint i = 0; i < results->groups->len; i++) {
        const VsSweepGroup *group = results->groups->pdata[i];

        g_string_append(csv, "\r\n");
        begin_row(csv, results, group->runs->pdata[0], group->unbeaten ? "true" : "false");
        vs_csv_append_number(csv, group->measured);
        for (guint k = 0; k < results->measures->len; k++) {
            const VsEstimate spread = vs_sweep_spread(results, results->measures->pdata[k], group);

            vs_csv_append_number(csv, spread.value);
            vs_csv_append_number(csv, spread.low);
            vs_csv_append_number(csv, spread.high);
        }
    }
    return g_string_free(g_string_append(csv, "\r\n"), FALSE);
}

static char *print_runs(gconstpointer data)
{
    const VsSweepResults *results = data;
    GString *csv = g_string_new(CSV_START);

    begin_row(csv, results, NULL, "run");
    g_string_append(csv, ",seed,steered");
    for (guint k = 0; k < results->measures->len; k++)
        g_string_append_printf(csv, ",%s", key_of(results, k));
    for (guint i = 0; i < results->sweep->runs->len; i++) {
        const VsSweepRun *run = results->sweep->runs->pdata[i];

        g_string_append(csv, "\r\n");
        begin_row(csv, results, run, run->run);
        g_string_append_printf(csv, ",%" G_GINT64_FORMAT,
                               g_ascii_strtoll(vs_json_text(run->values, VS_AXIS_SEED), NULL, 10));
        g_string_append(csv, run->steered ? ",true" : ",false");
        for (guint k = 0; k < results->measures->len; k++)
            vs_csv_append_number(csv, vs_sweep_value(results, results->measures->pdata[k], run));
    }
    return g_string_free(g_string_append(csv, "\r\n"), FALSE);
}

static char *print_plot(gconstpointer results)
{
    return vs_plot_svg(results);
}

static const VsReportFile files[] = {
    {VS_SWEEP_JSON, "{\n  \"format\" : \"" FORMAT "\"", print_json},
    {VS_SWEEP_TABLE, CSV_START, print_groups},
    {VS_SWEEP_RUNS, CSV_START, print_runs},
    {VS_SWEEP_PLOT, vs_plot_svg_start, print_plot},
    {0},
};

gboolean vs_sweep_results_check_folder(const char *folder, GError **error)
{
    return vs_report_files_check(files, folder, error);
}

gboolean vs_sweep_results_save(const VsSweepResults *results, const char *folder, GError **error)
{
    return vs_report_files_save(files, results, folder, error);
}
