#include "app/queue/plan.h"

#include "app/jobs/train-settings.h"
#include "app/project/document.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

/* With a NULL `method`, every value of the point counts. */
static GStrv assignments_of(const GPtrArray *grid, JsonObject *point, const VsSettings *method)
{
    g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();

    for (guint i = 0; i < grid->len; i++) {
        const char *name = ((const VsGridAxis *)grid->pdata[i])->name;
        const char *value = vs_json_text(point, name);
        g_autofree char *assignment = g_strconcat(name, "=", value, NULL);

        if (value && !g_str_equal(name, VS_AXIS_METHOD) &&
            (!method || vs_settings_uses(method, name)))
            g_strv_builder_add(assignments, assignment);
    }
    return g_strv_builder_end(assignments);
}

GStrv vs_sweep_assignments(const VsSweep *sweep, const VsSweepRun *run)
{
    return assignments_of(sweep->grid, run->values, NULL);
}

static JsonObject *values_of(const VsSettings *settings)
{
    JsonObject *values = json_object_new();
    gsize count;
    const VsSetting *table = vs_setting_table(&count);

    json_object_set_string_member(values, VS_AXIS_METHOD, vs_settings_method(settings));
    for (gsize i = 0; i < count; i++) {
        if (vs_settings_uses(settings, table[i].name))
            json_object_set_string_member(values, table[i].name,
                                          vs_settings_text(settings, table[i].name));
    }
    return values;
}

/* A method does without the settings that only others of the sweep use. */
static JsonObject *resolve(const VsSweep *sweep, const GPtrArray *grid, JsonObject *point,
                           const VsSettings *parent, GError **error)
{
    VsTrainRequest request = {.method = vs_json_text(point, VS_AXIS_METHOD),
                              .preset = sweep->preset};
    g_autoptr(VsSettings) method = vs_train_request_settings(&request, parent, error);

    if (!method)
        return NULL;

    g_auto(GStrv) assignments = assignments_of(grid, point, method);

    request.settings = (const char *const *)assignments;

    g_autoptr(VsSettings) settings = vs_train_request_settings(&request, parent, error);

    return settings ? values_of(settings) : NULL;
}

static void add_axis(GPtrArray *grid, const VsGridAxis *axis)
{
    for (guint i = 0; i < axis->values->len; i++)
        vs_grid_add(grid, axis->name, axis->values->pdata[i]);
}

/* The earlier runs have values of a setting that only now becomes an axis. */
static void add_earlier_values(VsSweep *sweep, const char *name)
{
    for (guint i = 0; i < sweep->runs->len; i++) {
        const char *value = vs_json_text(((const VsSweepRun *)sweep->runs->pdata[i])->values, name);

        if (value)
            vs_grid_add(sweep->grid, name, value);
    }
}

/* Returns the grid of this call, and has the sweep remember its values. */
static GPtrArray *merge(VsSweep *sweep, const GPtrArray *asked, const VsSettings *parent)
{
    GPtrArray *grid = vs_grid_new();
    g_autoptr(VsSettings) usual = vs_settings_new(NULL, "quick", NULL);

    for (guint i = 0; i < asked->len; i++) {
        const VsGridAxis *axis = asked->pdata[i];

        if (!vs_grid_find(sweep->grid, axis->name))
            add_earlier_values(sweep, axis->name);
        add_axis(sweep->grid, axis);
    }
    if (!vs_grid_find(sweep->grid, VS_AXIS_METHOD))
        vs_grid_add(sweep->grid, VS_AXIS_METHOD, vs_settings_method(parent ? parent : usual));
    if (!vs_grid_find(sweep->grid, VS_AXIS_SEED))
        vs_grid_add(sweep->grid, VS_AXIS_SEED,
                    vs_settings_text(parent ? parent : usual, VS_AXIS_SEED));
    for (guint i = 0; i < sweep->grid->len; i++) {
        const VsGridAxis *known = sweep->grid->pdata[i];
        const VsGridAxis *given = vs_grid_find(asked, known->name);

        add_axis(grid, given ? given : known);
    }
    return grid;
}

static gboolean check_used(const VsGridAxis *axis, const GPtrArray *runs, GError **error)
{
    for (guint i = 0; i < runs->len; i++) {
        if (vs_json_text(((const VsSweepRun *)runs->pdata[i])->values, axis->name))
            return TRUE;
    }

    g_autofree char *users = vs_setting_users(axis->name);

    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("No method of the sweep uses %s. It is for %s"), axis->name, users);
}

static gboolean name_runs(const VsSweep *sweep, GError **error)
{
    g_autoptr(GPtrArray) axes = vs_sweep_varying(sweep);

    g_ptr_array_add(axes, (gpointer)VS_AXIS_SEED);
    for (guint i = 0; i < sweep->runs->len; i++) {
        VsSweepRun *run = sweep->runs->pdata[i];
        g_autofree char *label = vs_sweep_label(run, axes, "-");

        if (run->run)
            continue;
        /* Job schedulers and spreadsheets part their lists at commas. */
        run->run = g_strconcat(sweep->name, "-", g_strdelimit(label, ",", '.'), NULL);
        if (!vs_run_name_check(run->run, NULL))
            return vs_fail(error, VS_ERROR_INVALID_SETTING,
                           _("“%s” is too long for a run’s name. Vary fewer settings"), run->run);
    }
    return TRUE;
}

GPtrArray *vs_sweep_extend(VsSweep *sweep, const GPtrArray *asked, const VsSettings *parent,
                           GError **error)
{
    g_autoptr(GPtrArray) grid = merge(sweep, asked, parent);
    g_autoptr(GPtrArray) points = vs_grid_points(grid, error);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();

    for (guint i = 0; points && i < points->len; i++) {
        g_autoptr(JsonObject) values = resolve(sweep, grid, points->pdata[i], parent, error);
        VsSweepRun *run = values ? vs_sweep_find(sweep, values) : NULL;

        if (!values)
            return NULL;
        if (!run) {
            run = g_new(VsSweepRun, 1);
            *run =
                (VsSweepRun){.ticket = g_uuid_string_random(), .values = g_steal_pointer(&values)};
            g_ptr_array_add(sweep->runs, run);
        }
        if (!g_ptr_array_find(runs, run, NULL))
            g_ptr_array_add(runs, run);
    }
    for (guint i = 0; points && i < asked->len; i++) {
        if (!check_used(asked->pdata[i], runs, error))
            return NULL;
    }
    if (points && sweep->runs->len > VS_SWEEP_MAX_RUNS) {
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("A sweep has at most %d runs, and this one would have %u. Start another"),
                VS_SWEEP_MAX_RUNS, sweep->runs->len);
        return NULL;
    }
    return points && name_runs(sweep, error) ? g_steal_pointer(&runs) : NULL;
}
