#include "app/queue/sweep.h"

#include "app/evaluate/report-json.h"
#include "app/project/document.h"
#include "app/project/run-record.h"
#include "app/project/staging.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

#define SWEEP_FILE "sweep.json"

/* It begins the names of its runs. */
enum { MAX_NAME_BYTES = 60 };

static void free_run(gpointer data)
{
    VsSweepRun *run = data;

    g_free(run->run);
    g_free(run->ticket);
    json_object_unref(run->values);
    g_free(run);
}

VsSweep *vs_sweep_new(const char *name)
{
    VsSweep *sweep = g_new(VsSweep, 1);

    *sweep = (VsSweep){.name = g_strdup(name),
                       .grid = vs_grid_new(),
                       .runs = g_ptr_array_new_with_free_func(free_run)};
    return sweep;
}

void vs_sweep_free(VsSweep *sweep)
{
    g_free(sweep->name);
    g_free(sweep->preset);
    g_free(sweep->from);
    g_free(sweep->at);
    g_free(sweep->features);
    g_ptr_array_unref(sweep->grid);
    g_ptr_array_unref(sweep->runs);
    g_free(sweep);
}

gboolean vs_sweep_name_check(const char *name, GError **error)
{
    return (vs_run_name_check(name, NULL) && strlen(name) <= MAX_NAME_BYTES) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” cannot name a sweep: a name has 1 to %d bytes and no slash, and starts "
                     "with neither a dot nor a dash"),
                   vs_file_label(name), MAX_NAME_BYTES);
}

char *vs_sweep_folder(const char *project_folder, const char *name)
{
    return g_build_filename(project_folder, "sweeps", name, NULL);
}

static gboolean agree(JsonObject *first, JsonObject *second, const char *name)
{
    return g_strcmp0(vs_json_text(first, name), vs_json_text(second, name)) == 0;
}

VsSweepRun *vs_sweep_find(const VsSweep *sweep, JsonObject *values)
{
    for (guint i = 0; i < sweep->runs->len; i++) {
        VsSweepRun *run = sweep->runs->pdata[i];
        gboolean same = TRUE;

        for (guint k = 0; same && k < sweep->grid->len; k++)
            same = agree(run->values, values, ((const VsGridAxis *)sweep->grid->pdata[k])->name);
        if (same)
            return run;
    }
    return NULL;
}

static gboolean varies(const VsSweep *sweep, const char *name)
{
    JsonObject *first = NULL;

    for (guint i = 0; i < sweep->runs->len; i++) {
        JsonObject *values = ((const VsSweepRun *)sweep->runs->pdata[i])->values;

        if (!vs_json_text(values, name))
            continue;
        if (first && !agree(first, values, name))
            return TRUE;
        first = values;
    }
    return FALSE;
}

GPtrArray *vs_sweep_varying(const VsSweep *sweep)
{
    GPtrArray *names = g_ptr_array_new();

    for (guint i = 0; i < sweep->grid->len; i++) {
        char *name = ((const VsGridAxis *)sweep->grid->pdata[i])->name;

        if (!g_str_equal(name, VS_AXIS_SEED) && varies(sweep, name))
            g_ptr_array_insert(names, g_str_equal(name, VS_AXIS_METHOD) ? 0 : -1, name);
    }
    return names;
}

char *vs_sweep_label(const VsSweepRun *run, const GPtrArray *axes, const char *between)
{
    GString *label = g_string_new(NULL);

    for (guint i = 0; i < axes->len; i++) {
        const char *name = axes->pdata[i];
        const char *value = vs_json_text(run->values, name);

        if (!value)
            continue;
        g_string_append(label, label->len > 0 ? between : "");
        if (!g_str_equal(name, VS_AXIS_METHOD))
            g_string_append_printf(label, "%s=", name);
        g_string_append(label, value);
    }
    return g_string_free(label, FALSE);
}

gboolean vs_sweep_exists(const char *project_folder, const char *name)
{
    g_autofree char *folder = vs_sweep_folder(project_folder, name);
    g_autofree char *path = g_build_filename(folder, SWEEP_FILE, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

GStrv vs_sweep_list(const char *project_folder)
{
    g_autofree char *parent = vs_sweep_folder(project_folder, "");
    g_auto(GStrv) names = vs_folder_names(parent);
    g_autoptr(GStrvBuilder) sweeps = g_strv_builder_new();

    for (char **name = names; *name; name++) {
        if (vs_sweep_name_check(*name, NULL) && vs_sweep_exists(project_folder, *name))
            g_strv_builder_add(sweeps, *name);
    }
    return g_strv_builder_end(sweeps);
}

static gboolean read_axis(VsSweep *sweep, JsonObject *json)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    const char *name = vs_json_text(json, "name");

    if (!name || !vs_json_read_texts(json, "values", values) || values->len > VS_SWEEP_MAX_RUNS)
        return FALSE;
    for (guint i = 0; i < values->len; i++)
        vs_grid_add(sweep->grid, name, values->pdata[i]);
    return TRUE;
}

static gboolean read_run(VsSweep *sweep, JsonObject *json)
{
    const char *name = vs_json_text(json, "run");
    const char *ticket = vs_json_text(json, "ticket");
    JsonObject *values = vs_json_object(json, "settings");

    if (!name || !vs_run_name_check(name, NULL) || !ticket ||
        !vs_json_text(values, VS_AXIS_METHOD) || !vs_json_text(values, VS_AXIS_SEED))
        return FALSE;

    const VsSweepRun run = {g_strdup(name), g_strdup(ticket), json_object_ref(values), FALSE};

    g_ptr_array_add(sweep->runs, g_memdup2(&run, sizeof run));
    return TRUE;
}

VsSweep *vs_sweep_read(const char *project_folder, const char *name, GError **error)
{
    g_autofree char *folder = vs_sweep_folder(project_folder, name);

    if (!vs_sweep_name_check(name, error))
        return NULL;
    if (!vs_sweep_exists(project_folder, name)) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no sweep “%s”"), vs_file_label(project_folder),
                name);
        return NULL;
    }

    g_autoptr(JsonObject) json = vs_document_read(folder, SWEEP_FILE, error);

    if (!json)
        return NULL;

    g_autoptr(VsSweep) sweep = vs_sweep_new(name);
    g_autoptr(GPtrArray) axes = vs_json_objects(json, "grid");
    g_autoptr(GPtrArray) runs = vs_json_objects(json, "runs");
    const gint64 frames = vs_json_count(json, "frames");
    gboolean whole = axes && runs && runs->len > 0 && runs->len <= VS_SWEEP_MAX_RUNS;

    sweep->preset = g_strdup(vs_json_text(json, "preset"));
    sweep->from = vs_json_path(json, "from");
    sweep->at = g_strdup(vs_json_text(json, "at"));
    sweep->features = g_strdup(vs_json_text(json, "features"));
    sweep->frames = (int)CLAMP(frames, 0, G_MAXINT);
    for (guint i = 0; whole && i < axes->len; i++)
        whole = read_axis(sweep, axes->pdata[i]);
    for (guint i = 0; whole && i < runs->len; i++)
        whole = read_run(sweep, runs->pdata[i]);
    return (whole && sweep->preset) || vs_document_damaged(folder, SWEEP_FILE, error)
               ? g_steal_pointer(&sweep)
               : NULL;
}

gboolean vs_sweep_write(const VsSweep *sweep, const char *project_folder, GError **error)
{
    g_autofree char *folder = vs_sweep_folder(project_folder, sweep->name);
    g_autoptr(JsonObject) json = vs_document_new("verisim-sweep");

    json_object_set_string_member(json, "preset", sweep->preset);
    if (sweep->from)
        vs_json_put_path(json, "from", sweep->from);
    json_object_set_string_member(json, "at", sweep->at);
    json_object_set_string_member(json, "features", sweep->features);
    json_object_set_int_member(json, "frames", sweep->frames);

    JsonArray *axes = vs_json_add_array(json, "grid");
    JsonArray *runs = vs_json_add_array(json, "runs");

    for (guint i = 0; i < sweep->grid->len; i++) {
        const VsGridAxis *axis = sweep->grid->pdata[i];
        JsonObject *element = vs_json_add_element(axes);

        json_object_set_string_member(element, "name", axis->name);
        vs_json_put_texts(element, "values", (char *const *)axis->values->pdata, axis->values->len);
    }
    for (guint i = 0; i < sweep->runs->len; i++) {
        const VsSweepRun *run = sweep->runs->pdata[i];
        JsonObject *element = vs_json_add_element(runs);

        json_object_set_string_member(element, "run", run->run);
        json_object_set_string_member(element, "ticket", run->ticket);
        json_object_set_object_member(element, "settings", json_object_ref(run->values));
    }
    return vs_file_make_folder(folder, error) && vs_document_write(json, folder, SWEEP_FILE, error);
}

gboolean vs_sweep_run_is_finished(const VsSweepRun *run, const char *project_folder)
{
    g_autofree char *folder = vs_run_folder(project_folder, run->run);
    g_autofree char *model = vs_run_model_path(folder);
    g_autoptr(VsRunRecord) record = vs_run_record_read(folder, NULL);

    return record && record->state == VS_RUN_FINISHED &&
           g_strcmp0(record->ticket, run->ticket) == 0 && g_file_test(model, G_FILE_TEST_EXISTS);
}
