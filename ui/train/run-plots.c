#include "ui/train/run-plots.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "ui/wording.h"

typedef struct {
    const GPtrArray *runs;
    GArray *marks;
    GPtrArray *plots;
    GString *note;
} Board;

int vs_runs_steps(const GPtrArray *runs)
{
    int steps = 0;
    for (guint i = 0; i < runs->len; i++)
        steps = MAX(steps, ((VsRunSnapshot *)runs->pdata[i])->steps_done);
    return steps;
}

/* Runs of different methods have some of their plots in common. */
static VsPlot *add_series(Board *board, const char *title, const char *name, guint style)
{
    VsPlot *plot = NULL;
    for (guint i = 0; i < board->plots->len; i++)
        if (g_str_equal(((VsPlot *)board->plots->pdata[i])->title, title))
            plot = board->plots->pdata[i];
    if (!plot) {
        plot = vs_plot_new(title, vs_runs_steps(board->runs), board->marks);
        g_ptr_array_add(board->plots, plot);
    }
    vs_plot_add_series(plot, name, (int)style);
    return plot;
}

static void add_losses(Board *board, const VsRunSnapshot *run, guint style)
{
    const VsCurves *curves = run->curves;
    for (int loss = 0; curves->names[loss]; loss++) {
        VsPlot *plot = add_series(board, vs_loss_title(curves->names[loss]), run->name, style);
        plot->noisy = TRUE;
        for (guint i = 0; i < curves->points->len; i++) {
            const VsCurvePoint *point = &g_array_index(curves->points, VsCurvePoint, i);
            vs_plot_add_point(plot, point->step, point->losses[loss]);
        }
        if (board->runs->len == 1)
            plot->value = vs_plot_value_text(plot, curves->last[loss]);
    }
}

/* One run has all its terms in one plot, and several have a plot for each term. */
static void add_shares(Board *board, const VsRunSnapshot *run, guint style)
{
    const VsRunMonitor *monitor = run->measured->monitor;
    if (monitor->shares->len == 0 && board->runs->len > 1)
        vs_append_part(board->note, _("“%s” has no measured shares"), run->name);
    for (guint term = 0; monitor->shares->len > 0 && term < monitor->terms->len; term++) {
        const char *title = vs_loss_title(g_array_index(monitor->terms, VsMeasuredTerm, term).name);
        VsPlot *plot =
            board->runs->len == 1
                ? add_series(board, _("Each term’s share of the generator’s gradient"), title, term)
                : add_series(board, title, run->name, style);
        plot->percent = plot->noisy = TRUE;
        for (guint i = 0; i < monitor->shares->len; i++) {
            const VsSharePoint *point = &g_array_index(monitor->shares, VsSharePoint, i);
            vs_plot_add_point(plot, point->step, vs_share_of(point, term));
        }
    }
}

/* The first run that has figures decides which others can stand beside it. */
static gboolean is_comparable(Board *board, const VsRunSnapshot *run)
{
    for (guint i = 0; board->runs->pdata[i] != run; i++) {
        const VsRunSnapshot *first = board->runs->pdata[i];
        if (first->measured->monitor->tracked->len == 0)
            continue;
        if (g_strcmp0(first->measured->monitor->yardstick, run->measured->monitor->yardstick) == 0)
            return TRUE;
        vs_append_part(board->note, _("“%s” is left out: it was not measured as “%s” was"),
                       run->name, first->name);
        return FALSE;
    }
    if (run->measured->monitor->tracking_note)
        vs_append_part(board->note, "%s", run->measured->monitor->tracking_note);
    return TRUE;
}

static gboolean is_outdated(const VsRunMonitor *monitor, const VsTrackedPoint *point)
{
    return point->step < monitor->yardstick_from && point->step != monitor->best_step;
}

static void add_figure(Board *board, const VsRunSnapshot *run, guint style, VsTracked figure)
{
    const GArray *tracked = run->measured->monitor->tracked;
    const VsTrackedAbout *about = vs_tracked_about(figure);
    g_autofree char *title =
        g_strdup_printf("%s %s", _(about->title), about->higher_is_better ? "↑" : "↓");
    VsPlot *plot = NULL;
    for (guint i = 0; i < tracked->len; i++) {
        const VsTrackedPoint *point = &g_array_index(tracked, VsTrackedPoint, i);
        if (!isfinite(point->figures[figure]) || is_outdated(run->measured->monitor, point))
            continue;
        plot = plot ? plot : add_series(board, title, run->name, style);
        plot->percent = figure <= VS_TRACKED_MIOU;
        plot->help = _(about->help);
        vs_plot_add_point(plot, point->step, point->figures[figure]);
        if (board->runs->len == 1) {
            g_free(plot->value);
            plot->value = vs_plot_value_text(plot, point->figures[figure]);
        }
    }
}

static void add_tracked(Board *board, const VsRunSnapshot *run, guint style)
{
    const VsRunMonitor *monitor = run->measured->monitor;
    if (monitor->tracked->len == 0 && board->runs->len > 1) {
        vs_append_part(board->note, _("“%s” has no tracked figures"), run->name);
        return;
    }
    if (!is_comparable(board, run))
        return;
    for (guint i = 0; i < monitor->tracked->len; i++) {
        if (is_outdated(monitor, &g_array_index(monitor->tracked, VsTrackedPoint, i))) {
            vs_append_part(board->note,
                           _("Before step %d, “%s” was measured with other frames or another "
                             "segmenter, which is left out"),
                           monitor->yardstick_from, run->name);
            break;
        }
    }
    for (VsTracked figure = 0; figure < VS_TRACKED_COUNT; figure++)
        add_figure(board, run, style, figure);
}

GPtrArray *vs_run_plots(const GPtrArray *runs, VsPlotKind kind, GArray *marks, GString *note)
{
    static const struct {
        void (*add)(Board *board, const VsRunSnapshot *run, guint style);
        const char *absence;
    } kinds[VS_PLOT_KINDS] = {
        {add_losses, N_("No step has been taken yet.")},
        {add_shares, N_("No shares have been measured. That is done now and then while a run "
                        "trains, unless its probe_percent is 0.")},
        {add_tracked, N_("Nothing has been tracked. That is done every track_every steps while a "
                         "run trains.")},
    };
    Board board = {runs, marks, g_ptr_array_new(), note};
    for (guint i = 0; i < runs->len; i++)
        kinds[kind].add(&board, runs->pdata[i], i);
    if (board.plots->len == 0 && note->len == 0)
        g_string_append(note, _(kinds[kind].absence));
    return board.plots;
}

double vs_run_share_of_weight(const VsRunSnapshot *run, const char *setting)
{
    const VsRunMonitor *monitor = run->measured->monitor;
    const GArray *shares = monitor->shares;
    double sum = NAN;
    for (guint term = 0; shares->len > 0 && term < monitor->terms->len; term++)
        if (g_strcmp0(g_array_index(monitor->terms, VsMeasuredTerm, term).weight, setting) == 0)
            sum = (isnan(sum) ? 0 : sum) +
                  vs_share_of(&g_array_index(shares, VsSharePoint, shares->len - 1), term);
    return sum;
}
