#include "app/project/run-series.h"

#include "app/project/run-curves.h"
#include "app/project/run-monitor.h"
#include "app/project/run-record.h"

#include <math.h>

struct VsRunSeries {
    VsRunRecord *record;
    VsCurveTable *curves;
    VsRunMonitor *monitor;
    GArray *columns;

    int step;
    VsSettings *settings;         /* of that step */
    guint change, share, tracked; /* the first of each that is still to come */
    GArray *values;
};

static void clear_column(gpointer column)
{
    g_free(((VsSeriesColumn *)column)->name);
    g_free(((VsSeriesColumn *)column)->tag);
}

static void add_column(VsRunSeries *self, VsSeriesKind kind, const char *name)
{
    static const char *const groups[] = {"time", "loss", "setting", "schedule", "share", "tracked"};
    VsSeriesColumn column = {kind, g_strconcat(kind == VS_SERIES_SHARE ? "share_" : "", name, NULL),
                             g_strconcat(groups[kind], "/", name, NULL)};

    g_array_append_val(self->columns, column);
}

static void add_columns(VsRunSeries *self)
{
    gsize count = 0;
    const VsSetting *table = vs_setting_table(&count);

    add_column(self, VS_SERIES_TIME, "seconds");
    for (char **name = self->curves->names; *name; name++)
        add_column(self, VS_SERIES_LOSS, *name);
    for (gsize i = 0; i < count; i++)
        if (table[i].live && vs_settings_uses(self->settings, table[i].name))
            add_column(self, VS_SERIES_SETTING, table[i].name);
    add_column(self, VS_SERIES_SCHEDULE, "rate");
    for (guint i = 0; i < self->monitor->terms->len; i++)
        add_column(self, VS_SERIES_SHARE,
                   g_array_index(self->monitor->terms, VsMeasuredTerm, i).name);
    for (VsTracked i = 0; self->monitor->tracked->len > 0 && i < VS_TRACKED_COUNT; i++)
        add_column(self, VS_SERIES_TRACKED, vs_tracked_about(i)->name);
}

VsRunSeries *vs_run_series_read(const char *run_folder, GError **error)
{
    /* The curves come first, so that the record has the changes of all their steps. */
    g_autoptr(VsCurveTable) curves = vs_curve_table_read(run_folder);
    VsRunRecord *record = vs_run_record_read(run_folder, error);

    if (!record)
        return NULL;

    VsRunSeries *self = g_new0(VsRunSeries, 1);
    self->record = record;
    self->curves = g_steal_pointer(&curves);
    self->monitor = vs_run_monitor_read(run_folder);
    self->settings = vs_settings_copy(record->settings);
    self->columns = g_array_new(FALSE, FALSE, sizeof(VsSeriesColumn));
    g_array_set_clear_func(self->columns, clear_column);
    add_columns(self);
    self->values = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), self->columns->len);
    return self;
}

void vs_run_series_free(VsRunSeries *series)
{
    vs_run_record_free(series->record);
    vs_curve_table_free(series->curves);
    vs_run_monitor_free(series->monitor);
    vs_settings_free(series->settings);
    g_array_unref(series->columns);
    g_array_unref(series->values);
    g_free(series);
}

const GArray *vs_run_series_columns(const VsRunSeries *series)
{
    return series->columns;
}

int vs_run_series_steps(const VsRunSeries *series)
{
    return series->curves->steps;
}

gint64 vs_run_series_created(const VsRunSeries *series)
{
    return series->record->created;
}

/* Whether the settings of the step differ from those of the one before or after. */
static gboolean advance_settings(VsRunSeries *self)
{
    const GPtrArray *changes = self->record->changes;
    gboolean turn = self->step == 1 || self->step == self->curves->steps;

    for (; self->change < changes->len; self->change++) {
        const VsChange *change = changes->pdata[self->change];

        if (change->step >= self->step)
            return turn || change->step == self->step;
        vs_settings_set(self->settings, change->name, change->text, NULL);
        turn = TRUE;
    }
    return turn;
}

/* The point of `step`, or NULL. Both kinds begin with their step. */
static gconstpointer point_at(GArray *points, guint *next, int step)
{
    for (; *next < points->len; ++*next) {
        gconstpointer point = points->data + (gsize)*next * g_array_get_element_size(points);

        if (*(const int *)point >= step)
            return *(const int *)point == step ? point : NULL;
    }
    return NULL;
}

const double *vs_run_series_next(VsRunSeries *series, gboolean *settings_turn)
{
    int step = ++series->step;
    const float *row = vs_curve_table_row(series->curves, step);
    const VsSharePoint *shares = point_at(series->monitor->shares, &series->share, step);
    const VsTrackedPoint *tracked = point_at(series->monitor->tracked, &series->tracked, step);
    double *values = (double *)series->values->data;
    guint term = 0, figure = 0;

    *settings_turn = advance_settings(series);
    for (guint i = 0; i < series->columns->len; i++) {
        const VsSeriesColumn *column = &g_array_index(series->columns, VsSeriesColumn, i);

        switch (column->kind) {
        case VS_SERIES_SETTING:
            values[i] = vs_settings_number(series->settings, column->name);
            break;
        case VS_SERIES_SCHEDULE:
            values[i] = vs_settings_number(series->settings, "learning_rate") *
                        vs_rate_factor(series->settings, step - 1);
            break;
        case VS_SERIES_SHARE:
            values[i] = shares ? vs_share_of(shares, term++) : NAN;
            break;
        case VS_SERIES_TRACKED:
            values[i] = tracked ? tracked->figures[figure++] : NAN;
            break;
        default:
            values[i] = row[i];
        }
    }
    return values;
}
