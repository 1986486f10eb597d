#include "app/queue/plot.h"

#include "app/project/document.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FONT 12.0
#define LINE_HEIGHT 18.0
#define MARGIN 12.0
#define MEAN_RADIUS 5.5
#define SEED_RADIUS 2.3

enum { PIXELS_PER_TICK = 70, LEGEND_LINES = 4 };

typedef struct {
    double left, top, right, bottom;
} Box;

typedef struct {
    double low, high, tick;
} Scale;

typedef struct {
    const VsSweepResults *results;
    GArray *marks;
    double width, height;
    Box area;
    Scale across, up;

    /* A series is the groups that differ only along one setting, whose values label them. */
    const char *along; /* NULL if each group is a series */
    GPtrArray *series; /* their titles */
    int style_of[VS_SWEEP_MAX_RUNS];
    GArray *taken; /* Box: what a label must not cover */
} Plot;

/* The file knows no font, so this is on the wide side of the usual ones. */
static double text_width(const char *text)
{
    return 0.6 * FONT * (double)g_utf8_strlen(text, -1);
}

/* Takes `text`, and lends out the mark until the next is added. */
static VsMark *add_text(const Plot *plot, double x, double y, double align, char *text)
{
    const VsMark mark = {VS_MARK_TEXT, VS_STYLE_INK, 1, FONT, x, y, .text = text, .align = align};

    g_array_append_val(plot->marks, mark);
    return &g_array_index(plot->marks, VsMark, plot->marks->len - 1);
}

static void add_line(const Plot *plot, int style, double opacity, double width, Box ends)
{
    const VsMark mark = {VS_MARK_LINE, style,    opacity,    width,
                         ends.left,    ends.top, ends.right, .to_y = ends.bottom};

    g_array_append_val(plot->marks, mark);
}

/* Takes `text`. */
static void add_symbol(const Plot *plot, int style, double radius, double x, double y, char *text)
{
    const VsMark mark = {VS_MARK_SYMBOL, style, 1, radius, x, y, .text = text};

    g_array_append_val(plot->marks, mark);
}

static const VsSweepGroup *group_at(const Plot *plot, guint index)
{
    return plot->results->groups->pdata[index];
}

static const char *value_along(const Plot *plot, guint group)
{
    const VsSweepRun *run = group_at(plot, group)->runs->pdata[0];

    return plot->along ? vs_json_text(run->values, plot->along) : NULL;
}

static void choose_along(Plot *plot)
{
    guint most = 0;

    for (guint i = 0; i < plot->results->axes->len; i++) {
        const VsGridAxis *axis =
            vs_grid_find(plot->results->sweep->grid, plot->results->axes->pdata[i]);

        if (!g_str_equal(axis->name, VS_AXIS_METHOD) && axis->values->len > most) {
            most = axis->values->len;
            plot->along = axis->name;
        }
    }
}

static void form_series(Plot *plot)
{
    g_autoptr(GPtrArray) others = g_ptr_array_copy(plot->results->axes, NULL, NULL);

    choose_along(plot);
    g_ptr_array_remove(others, (gpointer)plot->along);
    if (others->len == 0)
        g_ptr_array_add(others, (gpointer)VS_AXIS_METHOD);
    for (guint i = 0; i < plot->results->groups->len; i++) {
        g_autofree char *title = vs_sweep_label(group_at(plot, i)->runs->pdata[0], others, ", ");
        guint style = plot->series->len;

        if (!g_ptr_array_find_with_equal_func(plot->series, title, g_str_equal, &style))
            g_ptr_array_add(plot->series, g_steal_pointer(&title));
        plot->style_of[i] = (int)style;
    }
}

/* Returns where it ends. */
static double add_legend(const Plot *plot, double top)
{
    const double symbol = 3 * MEAN_RADIUS;
    double x = MARGIN;
    int line = 0;

    for (guint i = 0; i < plot->series->len; i++) {
        const char *title = plot->series->pdata[i];
        const double width = symbol + text_width(title) + MARGIN;

        if (x > MARGIN && x + width > plot->width) {
            x = MARGIN;
            line++;
        }

        const double y = top + ((line + 0.5) * LINE_HEIGHT);

        if (line == LEGEND_LINES) {
            add_text(plot, x, y, 0,
                     g_strdup_printf(_("Further series: %u"), plot->series->len - i));
            break;
        }
        add_symbol(plot, (int)i, MEAN_RADIUS, x + MEAN_RADIUS, y, NULL);
        add_text(plot, x + symbol, y, 0, g_strdup(title));
        x += width;
    }
    return top + ((line + 1) * LINE_HEIGHT);
}

static double add_heading(const Plot *plot)
{
    g_autofree char *frames = vs_sweep_frames_text(plot->results);
    const double y = MARGIN + (LINE_HEIGHT / 2);

    add_text(plot, MARGIN, y, 0,
             g_strdup_printf(_("%s: realism against consistency, on %s"),
                             plot->results->sweep->name, frames))
        ->size = FONT + 1;
    add_text(plot, MARGIN, y + LINE_HEIGHT, 0,
             plot->along ? g_strdup_printf(_("Large marks are means, labelled with %s. Small ones "
                                             "are seeds."),
                                           plot->along)
                         : g_strdup(_("Large marks are means. Small ones are seeds.")))
        ->opacity = 0.7;
    return add_legend(plot, MARGIN + (2 * LINE_HEIGHT));
}

static Scale fit_scale(const Plot *plot, const VsScoreRow *measure, double pixels)
{
    double low = NAN, high = NAN;

    for (guint i = 0; i < plot->results->groups->len; i++) {
        const VsEstimate spread = vs_sweep_spread(plot->results, measure, group_at(plot, i));

        low = fmin(low, spread.low);
        high = fmax(high, spread.high);
    }
    if (!isfinite(low) || !isfinite(high))
        low = high = 0;

    const double room = fmax((high - low) / 10, fmax(fabs(high) / 200, 1e-6));
    const double rough = (high - low + (2 * room)) / fmax(pixels / PIXELS_PER_TICK, 3);
    const double unit = pow(10, floor(log10(rough)));
    static const double rounds[] = {1, 2, 5, 10};
    const int nearest = (rough >= 1.5 * unit) + (rough >= 3 * unit) + (rough >= 7 * unit);

    return (Scale){low - room, high + room, unit * rounds[nearest]};
}

static double x_of(const Plot *plot, double value)
{
    return plot->area.left + ((plot->area.right - plot->area.left) * (value - plot->across.low) /
                              (plot->across.high - plot->across.low));
}

static double y_of(const Plot *plot, double value)
{
    return plot->area.bottom - ((plot->area.bottom - plot->area.top) * (value - plot->up.low) /
                                (plot->up.high - plot->up.low));
}

static char *tick_text(Scale scale, double value)
{
    return g_strdup_printf("%.*f", (int)fmax(0, ceil(-log10(scale.tick) - 1e-9)), value + 0.0);
}

static void add_ticks(const Plot *plot, Scale scale, gboolean across)
{
    const Box area = plot->area;
    const double first = ceil(scale.low / scale.tick);

    for (int i = 0; (first + i) * scale.tick <= scale.high; i++) {
        const double value = (first + i) * scale.tick;
        const double x = across ? x_of(plot, value) : area.left;
        const double y = across ? area.bottom : y_of(plot, value);

        add_line(plot, VS_STYLE_INK, 0.12, 1,
                 (Box){x, y, across ? x : area.right, across ? area.top : y});
        add_text(plot, across ? x : x - 6, across ? y + FONT : y, across ? 0.5 : 1,
                 tick_text(scale, value))
            ->opacity = 0.7;
    }
}

static void add_axes(Plot *plot, double top)
{
    const VsSweepResults *results = plot->results;
    Box *area = &plot->area;

    area->top = top + (MARGIN / 2);
    area->bottom = plot->height - MARGIN - (2 * LINE_HEIGHT) - 4;
    area->right = plot->width - (2 * MARGIN);
    plot->up = fit_scale(plot, results->realism, area->bottom - area->top);

    g_autofree char *lowest = tick_text(plot->up, plot->up.low);
    g_autofree char *highest = tick_text(plot->up, plot->up.high);

    area->left = (2 * MARGIN) + (2 * LINE_HEIGHT) + fmax(text_width(lowest), text_width(highest));
    plot->across = fit_scale(plot, results->consistency, (area->right - area->left) * 0.8);
    add_ticks(plot, plot->across, TRUE);
    add_ticks(plot, plot->up, FALSE);
    add_line(plot, VS_STYLE_INK, 0.6, 1, (Box){area->left, area->top, area->left, area->bottom});
    add_line(plot, VS_STYLE_INK, 0.6, 1,
             (Box){area->left, area->bottom, area->right, area->bottom});

    const double middle = (area->top + area->bottom) / 2;

    add_text(
        plot, (area->left + area->right) / 2, plot->height - MARGIN - (LINE_HEIGHT / 2), 0.5,
        g_strdup_printf(_("Consistency: %s. Higher is better →"), results->consistency->title));
    add_text(plot, MARGIN + (LINE_HEIGHT / 2), middle, 0.5,
             g_strdup(_("← Realism. Lower is better")))
        ->upright = TRUE;

    VsMark *measure = add_text(plot, MARGIN + (1.5 * LINE_HEIGHT), middle, 0.5,
                               g_strdup(results->realism->title));

    measure->upright = TRUE;
    measure->opacity = 0.7;
}

/* Of the group's mean, or of one of its runs. FALSE if that has no figures. */
static gboolean locate(const Plot *plot, guint group, const VsSweepRun *run, double *x, double *y,
                       char **description)
{
    const VsSweepResults *results = plot->results;
    const VsScoreRow *measures[] = {results->consistency, results->realism};
    double values[G_N_ELEMENTS(measures)];

    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++)
        values[i] = run ? vs_sweep_value(results, measures[i], run)
                        : vs_sweep_spread(results, measures[i], group_at(plot, group)).value;
    *x = x_of(plot, values[0]);
    *y = y_of(plot, values[1]);
    if (!isfinite(*x) || !isfinite(*y) || (run && run->steered))
        return FALSE;
    if (description)
        *description =
            g_strdup_printf(_("%s: consistency %.4g, realism %.4g"),
                            run ? run->run : group_at(plot, group)->label, values[0], values[1]);
    return TRUE;
}

static void add_point(const Plot *plot, guint group, const VsSweepRun *run)
{
    const double radius = run ? SEED_RADIUS : MEAN_RADIUS;
    char *description;
    double x, y;

    if (!locate(plot, group, run, &x, &y, &description))
        return;
    add_symbol(plot, plot->style_of[group], radius, x, y, description);
    g_array_append_val(plot->taken, ((Box){x - radius, y - radius, x + radius, y + radius}));
}

/* Keeps labels off a line near its two ends, which is where they go. */
static void reserve_ends(const Plot *plot, Box ends)
{
    enum { STRIDE = 5, REACH = 30 };
    const double length = hypot(ends.right - ends.left, ends.bottom - ends.top);

    for (int along = -REACH; length > REACH && along <= REACH; along += STRIDE) {
        const double share = (along < 0) + (along / length);
        const double x = ends.left + (share * (ends.right - ends.left));
        const double y = ends.top + (share * (ends.bottom - ends.top));

        g_array_append_val(plot->taken, ((Box){x, y, x, y}));
    }
}

/* A faint spoke says which mean a seed belongs to, and a line joins it to its series' last mean. */
static void add_lines(const Plot *plot, guint group)
{
    const GPtrArray *runs = group_at(plot, group)->runs;
    const int style = plot->style_of[group];
    Box ends;

    if (!locate(plot, group, NULL, &ends.left, &ends.top, NULL))
        return;
    for (guint i = 0; runs->len > 1 && i < runs->len; i++) {
        if (locate(plot, group, runs->pdata[i], &ends.right, &ends.bottom, NULL))
            add_line(plot, style, 0.3, 0.8, ends);
    }
    for (guint earlier = group; earlier-- > 0;) {
        if (plot->style_of[earlier] == style &&
            locate(plot, earlier, NULL, &ends.right, &ends.bottom, NULL)) {
            add_line(plot, style, 0.8, 1.8, ends);
            reserve_ends(plot, ends);
            return;
        }
    }
}

static gboolean is_free(const Plot *plot, Box box)
{
    for (guint i = 0; i < plot->taken->len; i++) {
        const Box other = g_array_index(plot->taken, Box, i);

        if (box.left < other.right && other.left < box.right && box.top < other.bottom &&
            other.top < box.bottom)
            return FALSE;
    }
    return box.left > plot->area.left && box.right < plot->width && box.top > plot->area.top &&
           box.bottom < plot->area.bottom;
}

/* At the first side where it covers nothing. In a crowd the mark's description has to do. */
static void add_label(const Plot *plot, guint group)
{
    static const int sides[][2] = {{1, -1}, {-1, 1}, {-1, -1}, {1, 1},
                                   {1, 0},  {-1, 0}, {0, -1},  {0, 1}};
    const char *text = value_along(plot, group);
    double x, y;

    if (!text || !locate(plot, group, NULL, &x, &y, NULL))
        return;
    for (gsize i = 0; i < G_N_ELEMENTS(sides); i++) {
        const double half = text_width(text) / 2;
        const double at_x = x + (sides[i][0] * (half + MEAN_RADIUS + 2));
        const double at_y = y + (sides[i][1] * ((FONT / 2) + MEAN_RADIUS + 1));
        const Box box = {at_x - half, at_y - (FONT / 2), at_x + half, at_y + (FONT / 2)};

        if (is_free(plot, box)) {
            add_text(plot, at_x, at_y, 0.5, g_strdup(text));
            g_array_append_val(plot->taken, box);
            return;
        }
    }
}

static void add_figures(const Plot *plot)
{
    const guint groups = plot->results->groups->len;

    for (guint i = 0; i < groups; i++)
        add_lines(plot, i);
    for (guint i = 0; i < groups; i++) {
        const VsSweepGroup *group = group_at(plot, i);

        for (guint k = 0; group->measured > 1 && k < group->runs->len; k++)
            add_point(plot, i, group->runs->pdata[k]);
    }
    for (guint i = 0; i < groups; i++)
        add_point(plot, i, NULL);
    for (guint i = 0; i < groups; i++)
        add_label(plot, i);
}

static void clear_mark(gpointer mark)
{
    g_free(((VsMark *)mark)->text);
}

GArray *vs_plot_lay_out(const VsSweepResults *results, double width, double height)
{
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Box));
    Plot plot = {.results = results,
                 .marks = g_array_new(FALSE, FALSE, sizeof(VsMark)),
                 .width = width,
                 .height = height,
                 .series = series,
                 .taken = taken};
    char *lack = vs_sweep_lack(results);

    g_array_set_clear_func(plot.marks, clear_mark);
    if (lack) {
        add_text(&plot, width / 2, height / 2, 0.5, lack);
        return plot.marks;
    }
    form_series(&plot);
    add_axes(&plot, add_heading(&plot));
    add_figures(&plot);
    return plot.marks;
}
