#include "app/queue/grid.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/methods/settings.h"

#include <glib/gi18n-lib.h>

static void free_axis(gpointer data)
{
    VsGridAxis *axis = data;

    g_free(axis->name);
    g_ptr_array_unref(axis->values);
    g_free(axis);
}

GPtrArray *vs_grid_new(void)
{
    return g_ptr_array_new_with_free_func(free_axis);
}

VsGridAxis *vs_grid_find(const GPtrArray *grid, const char *name)
{
    for (guint i = 0; i < grid->len; i++) {
        if (g_str_equal(((const VsGridAxis *)grid->pdata[i])->name, name))
            return grid->pdata[i];
    }
    return NULL;
}

void vs_grid_add(GPtrArray *grid, const char *name, const char *value)
{
    VsGridAxis *axis = vs_grid_find(grid, name);

    if (!axis) {
        axis = g_new(VsGridAxis, 1);
        *axis = (VsGridAxis){g_strdup(name), g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(grid, axis);
    }
    if (!g_ptr_array_find_with_equal_func(axis->values, value, g_str_equal, NULL))
        g_ptr_array_add(axis->values, g_strdup(value));
}

static gboolean refuse_size(GError **error)
{
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("A sweep has at most %d runs, and these values make more. Take fewer"),
                   VS_SWEEP_MAX_RUNS);
}

static gboolean read_value(GPtrArray *grid, const char *name, const char *text, GError **error)
{
    g_autoptr(VsSettings) method =
        g_str_equal(name, VS_AXIS_METHOD) ? vs_settings_new(text, "quick", error) : NULL;

    if (!method && (g_str_equal(name, VS_AXIS_METHOD) || !vs_setting_check(name, text, error)))
        return FALSE;
    vs_grid_add(grid, name, method ? vs_settings_method(method) : text);
    return vs_grid_find(grid, name)->values->len <= VS_SWEEP_MAX_RUNS || refuse_size(error);
}

/* Whether a comma may lie within a number. The signs are a leading zero ("0,001"), two kinds of
 * spacing ("0,5, 1,5" and "1,500, 2,500"), and a repeated whole part ("0,1,0,2"). */
static gboolean may_split_a_number(const VsSetting *setting, const char *text)
{
    static const char *const in_whole_numbers = "\\d,0\\d\\d|(?=.*,\\s+\\d).*\\d,\\d{3}\\b";
    static const char *const in_decimals =
        "\\d,0\\d|^(?!.*\\.)(?:(?=.*,\\s+\\d).*\\d,\\d|.*\\b(\\d+),\\d.*\\b\\1,\\d)";

    return setting && (setting->type == VS_SETTING_NUMBER || setting->type == VS_SETTING_INTEGER) &&
           g_regex_match_simple(setting->type == VS_SETTING_NUMBER ? in_decimals : in_whole_numbers,
                                text, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT);
}

gboolean vs_grid_read(GPtrArray *grid, const char *assignment, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(vs_file_label(assignment), "=", 2);

    if (g_strv_length(parts) != 2)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("A setting is written KEY=VALUE,VALUE…, not “%s”"),
                       vs_file_label(assignment));

    const char *name = g_strstrip(parts[0]);
    const VsSetting *setting = vs_setting_find(name);
    const gboolean has_commas = setting && setting->type == VS_SETTING_LIST;
    g_auto(GStrv) values = g_strsplit_set(parts[1], has_commas ? "/;" : ",", -1);
    guint count = 0;

    if (may_split_a_number(setting, parts[1]))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("The commas of %s=%s can be read in two ways. Put them only between "
                         "values, all spaced alike, and write decimals with a point"),
                       name, parts[1]);
    for (char **value = values; *value; value++) {
        if (*g_strstrip(*value) && !read_value(grid, name, *value, error))
            return FALSE;
        count += **value != '\0';
    }
    return count > 0 || vs_fail(error, VS_ERROR_INVALID_SETTING, _("%s has no value"), name);
}

static guint put_value(JsonObject *point, const VsGridAxis *axis, guint index)
{
    json_object_set_string_member(point, axis->name,
                                  axis->values->pdata[index % axis->values->len]);
    return index / axis->values->len;
}

GPtrArray *vs_grid_points(const GPtrArray *grid, GError **error)
{
    const VsGridAxis *seeds = vs_grid_find(grid, VS_AXIS_SEED);
    guint count = 1;

    for (guint i = 0; i < grid->len; i++) {
        count *= ((const VsGridAxis *)grid->pdata[i])->values->len;
        if (count > VS_SWEEP_MAX_RUNS) {
            refuse_size(error);
            return NULL;
        }
    }

    GPtrArray *points = g_ptr_array_new_with_free_func((GDestroyNotify)json_object_unref);

    for (guint index = 0; index < count; index++) {
        JsonObject *point = json_object_new();
        guint rest = index;

        for (guint i = grid->len; i-- > 0;) {
            if (grid->pdata[i] != seeds)
                rest = put_value(point, grid->pdata[i], rest);
        }
        if (seeds)
            put_value(point, seeds, rest);
        g_ptr_array_add(points, point);
    }
    return points;
}
