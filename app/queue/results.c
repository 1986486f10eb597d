#include "app/queue/results.h"

#include "app/project/document.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static void free_group(gpointer data)
{
    VsSweepGroup *group = data;

    g_free(group->label);
    g_ptr_array_unref(group->runs);
    g_free(group);
}

/* The report's first column is the untranslated renders'. */
static gboolean find_column(const VsSweepResults *results, const VsSweepRun *run, guint *column)
{
    *column = 0;
    if (!results->report || !run)
        return results->report != NULL;
    if (!g_ptr_array_find_with_equal_func(results->report->runs, run->run, g_str_equal, column))
        return FALSE;
    ++*column;
    return TRUE;
}

gboolean vs_sweep_is_measured(const VsSweepResults *results, const VsSweepRun *run)
{
    guint column;

    return find_column(results, run, &column);
}

double vs_sweep_value(const VsSweepResults *results, const VsScoreRow *measure,
                      const VsSweepRun *run)
{
    guint column;

    return measure && find_column(results, run, &column) ? measure->cells[column].value : NAN;
}

VsEstimate vs_sweep_spread(const VsSweepResults *results, const VsScoreRow *measure,
                           const VsSweepGroup *group)
{
    double values[VS_SWEEP_MAX_RUNS];
    VsEstimate spread = {NAN, NAN, NAN};

    for (guint i = 0; i < group->runs->len; i++) {
        const VsSweepRun *run = group->runs->pdata[i];

        values[i] = run->steered ? NAN : vs_sweep_value(results, measure, run);
        spread.low = fmin(spread.low, values[i]);
        spread.high = fmax(spread.high, values[i]);
    }
    spread.value = vs_average(values, group->runs->len);
    return spread;
}

static int compare_values(const char *first, const char *second)
{
    if (!first || !second)
        return g_strcmp0(first, second);

    const double difference = g_ascii_strtod(first, NULL) - g_ascii_strtod(second, NULL);

    return difference != 0 ? (difference > 0) - (difference < 0) : strverscmp(first, second);
}

static int compare_groups(gconstpointer first, gconstpointer second, gpointer data)
{
    const GPtrArray *axes = data;
    const VsSweepRun *a = ((const VsSweepGroup *)first)->runs->pdata[0];
    const VsSweepRun *b = ((const VsSweepGroup *)second)->runs->pdata[0];
    int order = 0;

    for (guint i = 0; order == 0 && i < axes->len; i++)
        order = compare_values(vs_json_text(a->values, axes->pdata[i]),
                               vs_json_text(b->values, axes->pdata[i]));
    return order;
}

static gboolean has_label(gconstpointer group, gconstpointer label)
{
    return g_str_equal(((const VsSweepGroup *)group)->label, label);
}

static void form_groups(VsSweepResults *self)
{
    for (guint i = 0; i < self->sweep->runs->len; i++) {
        VsSweepRun *run = self->sweep->runs->pdata[i];
        g_autofree char *label = vs_sweep_label(run, self->axes, ", ");
        guint place = self->groups->len;

        if (!*label)
            g_set_str(&label, vs_json_text(run->values, VS_AXIS_METHOD));
        if (!g_ptr_array_find_with_equal_func(self->groups, label, has_label, &place)) {
            const VsSweepGroup group = {.label = g_strdup(label), .runs = g_ptr_array_new()};

            g_ptr_array_add(self->groups, g_memdup2(&group, sizeof group));
        }

        VsSweepGroup *group = self->groups->pdata[place];

        g_ptr_array_add(group->runs, run);
        group->measured += vs_sweep_is_measured(self, run) && !run->steered;
    }
    g_ptr_array_sort_values_with_data(self->groups, compare_groups, self->axes);
}

/* Returns the last of them, which is the table's chief figure. */
static const VsScoreRow *take_measures(VsSweepResults *self, const char *key)
{
    const VsScoreTable *table = self->report ? vs_report_table(self->report, key) : NULL;
    const VsScoreRow *last = NULL;

    if (!table || !table->protocol || table->columns->len != self->report->runs->len + 1)
        return NULL;
    for (guint i = 0; i < table->rows->len; i++) {
        VsScoreRow *row = table->rows->pdata[i];

        if (!row->subject) {
            g_ptr_array_add(self->measures, row);
            last = row;
        }
    }
    return last;
}

static void find_unbeaten(const VsSweepResults *self)
{
    double consistency[VS_SWEEP_MAX_RUNS], distance[VS_SWEEP_MAX_RUNS];

    for (guint i = 0; i < self->groups->len; i++) {
        consistency[i] = vs_sweep_spread(self, self->consistency, self->groups->pdata[i]).value;
        distance[i] = vs_sweep_spread(self, self->realism, self->groups->pdata[i]).value;
    }
    for (guint i = 0; i < self->groups->len; i++) {
        gboolean beaten = isnan(consistency[i]) || isnan(distance[i]);

        for (guint k = 0; !beaten && k < self->groups->len; k++)
            beaten = consistency[k] >= consistency[i] && distance[k] <= distance[i] &&
                     (consistency[k] > consistency[i] || distance[k] < distance[i]);
        ((VsSweepGroup *)self->groups->pdata[i])->unbeaten = !beaten;
    }
}

char *vs_sweep_lack(const VsSweepResults *results)
{
    const VsScoreTable *realism =
        results->report ? vs_report_table(results->report, "realism") : NULL;

    if (!results->report || !results->consistency)
        return g_strdup(_("No run of this sweep has been finished and measured yet."));
    if (results->realism)
        return NULL;
    return g_strjoin(" ", _("Realism was not measured."), realism ? realism->missing : NULL, NULL);
}

char *vs_sweep_frames_text(const VsSweepResults *results)
{
    const VsScoreTable *table = vs_report_table(results->report, "edges");
    const guint frames = table ? table->frames : 0;

    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u render of the %s split",
                                       "%u renders of the %s split", frames),
                           frames, results->report->split);
}

static char *row_title(const VsSweepGroup *group)
{
    const guint seeds = group->runs->len;
    g_autofree char *count =
        group->measured == seeds
            ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u seed", "%u seeds", seeds), seeds)
            : g_strdup_printf(
                  g_dngettext(GETTEXT_PACKAGE, "%u of %u seed", "%u of %u seeds", seeds),
                  group->measured, seeds);

    return g_strdup_printf("%s (%s)%s", group->label, count, group->unbeaten ? " *" : "");
}

/* A NULL `group` stands for the untranslated renders. */
static void add_row(const VsSweepResults *self, VsScoreTable *table, const GPtrArray *shown,
                    const VsSweepGroup *group)
{
    g_autofree char *title = group ? row_title(group) : g_strdup(_("Untranslated"));
    VsScoreRow *row = vs_score_table_add_row(table, title, NULL, title);

    row->is_neutral = TRUE;
    row->is_share = FALSE;
    for (guint i = 0; i < shown->len; i++) {
        const VsEstimate cell =
            group ? vs_sweep_spread(self, shown->pdata[i], group)
                  : vs_estimate_without_interval(vs_sweep_value(self, shown->pdata[i], NULL));

        row->cells[i] =
            group && group->measured > 1 ? cell : vs_estimate_without_interval(cell.value);
    }
}

static void add_protocols(const VsSweepResults *self)
{
    const gboolean by_edges = !g_str_equal(self->consistency->key, "miou");

    for (guint i = 0; i < self->report->tables->len; i++) {
        const VsScoreTable *table = self->report->tables->pdata[i];

        if (by_edges || !g_str_equal(table->key, "edges"))
            g_ptr_array_add(self->summary->notes,
                            g_strjoin(" ", table->title,
                                      table->protocol ? table->protocol : table->missing, NULL));
    }
}

static void note_steered(const VsSweepResults *self)
{
    for (guint i = 0; i < self->sweep->runs->len; i++) {
        const VsSweepRun *run = self->sweep->runs->pdata[i];

        if (run->steered)
            g_ptr_array_add(self->summary->notes,
                            g_strdup_printf(_("%s was changed after it had begun, so it is in no "
                                              "mean and not in the plot. Rename its folder to have "
                                              "the sweep train that setting again."),
                                            run->run));
    }
}

static void summarise(const VsSweepResults *self)
{
    g_autofree char *title = g_strdup_printf(_("The sweep %s"), self->sweep->name);
    VsScoreTable *table = vs_report_add_table(self->summary, "sweep", title);
    g_autoptr(GPtrArray) shown = g_ptr_array_new();

    if (!self->consistency) {
        table->missing = vs_sweep_lack(self);
        return;
    }

    /* The plot's two come first, since a narrow window hides the last. */
    const VsScoreRow *const columns[] = {
        self->consistency, self->realism,
        vs_score_table_row(vs_report_table(self->report, "consistency"), "pixel_accuracy")};

    for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (!g_ptr_array_find(self->measures, columns[i], NULL))
            continue;

        g_autofree char *heading = columns[i] == self->realism ? g_strdup(_("Distance to real ↓"))
                                                               : vs_score_row_text(columns[i]);

        g_ptr_array_add(shown, (gpointer)columns[i]);
        vs_score_table_add_column(table, columns[i]->key, NULL, heading);
    }
    for (guint i = 0; i <= self->groups->len; i++)
        add_row(self, table, shown, i < self->groups->len ? self->groups->pdata[i] : NULL);

    g_autofree char *frames = vs_sweep_frames_text(self);
    const VsScoreTable *realism = vs_report_table(self->report, "realism");

    table->protocol = g_strdup_printf(
        _("Means over the seeds, with their range, on %s. Arrows point towards better. No other "
          "setting beats one with a * in both consistency and realism."),
        frames);
    if (self->realism)
        g_ptr_array_add(self->summary->notes,
                        g_strdup_printf(_("Distance to real: %s."), self->realism->title));
    note_steered(self);
    table->cause = realism ? g_strdup(realism->cause) : NULL;
    for (guint i = 0; i < self->report->notes->len; i++)
        g_ptr_array_add(self->summary->notes, g_strdup(self->report->notes->pdata[i]));
    add_protocols(self);
}

VsSweepResults *vs_sweep_results_new(VsSweep *sweep, VsReport *report)
{
    VsSweepResults *self = g_atomic_rc_box_new(VsSweepResults);

    *self = (VsSweepResults){.sweep = sweep,
                             .report = report ? vs_report_ref(report) : NULL,
                             .axes = vs_sweep_varying(sweep),
                             .groups = g_ptr_array_new_with_free_func(free_group),
                             .measures = g_ptr_array_new(),
                             .summary = vs_report_new()};

    const VsScoreRow *by_labels = take_measures(self, "consistency");
    const VsScoreRow *by_edges = take_measures(self, "edges");

    self->consistency = by_labels ? by_labels : by_edges;
    self->realism = take_measures(self, "realism");
    if (!self->realism)
        self->realism = take_measures(self, "looks");
    form_groups(self);
    find_unbeaten(self);
    summarise(self);
    return self;
}

VsSweepResults *vs_sweep_results_ref(VsSweepResults *results)
{
    return g_atomic_rc_box_acquire(results);
}

static void clear_results(gpointer data)
{
    VsSweepResults *self = data;

    vs_report_unref(self->summary);
    g_ptr_array_unref(self->measures);
    g_ptr_array_unref(self->groups);
    g_ptr_array_unref(self->axes);
    g_clear_pointer(&self->report, vs_report_unref);
    vs_sweep_free(self->sweep);
}

void vs_sweep_results_unref(VsSweepResults *results)
{
    g_atomic_rc_box_release_full(results, clear_results);
}
