#include "app/project/run-monitor.h"

#include "app/datasets/text.h"
#include "app/project/document.h"
#include "app/project/run-checkpoints.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define BYTES_PER_MB 1e6

static const VsTrackedAbout figures[VS_TRACKED_COUNT] = {
    [VS_TRACKED_DISTORTION] = {"distortion", N_("Distorted area"),
                               N_("The share of labelled pixels that the segmenter is sure show "
                                  "another class."),
                               FALSE},
    [VS_TRACKED_PIXEL_ACCURACY] = {"pixel_accuracy", N_("Pixel accuracy"),
                                   N_("Eval-1: the share of pixels in which the segmenter finds "
                                      "their label."),
                                   TRUE},
    [VS_TRACKED_CLASS_ACCURACY] = {"class_accuracy", N_("Class accuracy"),
                                   N_("Eval-1: the same share, as the mean over classes."), TRUE},
    [VS_TRACKED_MIOU] = {"miou", N_("Mean IoU"),
                         N_("Eval-1: how well the segmenter’s classes overlap the labels."), TRUE},
    [VS_TRACKED_STRUCTURE_LOST] = {"structure_lost", N_("Structure lost"),
                                   N_("How little of the source’s light and dark is left: 0 is "
                                      "all of it, and 1 none."),
                                   FALSE},
    [VS_TRACKED_LOOK_GAP] = {"look_gap", N_("Gap to the real look"),
                             N_("How far colours and textures are from the real frames’: 0 is "
                                "alike, and 1 as far as the sources are."),
                             FALSE},
    [VS_TRACKED_MERIT] = {"merit", N_("Merit"),
                          N_("True labels and a real look together. The best checkpoint has the "
                             "most."),
                          TRUE},
};

static const char *const trouble_names[VS_TROUBLE_COUNT] = {
    [VS_TROUBLE_COLLAPSE] = "collapse",
    [VS_TROUBLE_NEGATIVE] = "negative",
    [VS_TROUBLE_DISCRIMINATOR] = "discriminator_won",
};

const VsTrackedAbout *vs_tracked_about(VsTracked figure)
{
    return &figures[figure];
}

const char *vs_trouble_name(VsTrouble trouble)
{
    return trouble_names[trouble];
}

char *vs_run_best_model_path(const char *run_folder)
{
    return g_build_filename(run_folder, "best.safetensors", NULL);
}

double vs_share_of(const VsSharePoint *point, guint term)
{
    double sum = 0;

    for (int i = 0; i < VS_MAX_LOSSES; i++)
        sum += point->norms[i];
    return sum > 0 ? point->norms[term] / sum : 0;
}

VsTrackedPoint *vs_run_monitor_tracked_at(const VsRunMonitor *monitor, int step)
{
    for (guint i = 0; i < monitor->tracked->len; i++) {
        if (g_array_index(monitor->tracked, VsTrackedPoint, i).step == step)
            return &g_array_index(monitor->tracked, VsTrackedPoint, i);
    }
    return NULL;
}

int vs_run_monitor_best_of(const VsRunMonitor *monitor, const GArray *checkpoints)
{
    const VsTrackedPoint *best = vs_run_monitor_tracked_at(monitor, monitor->best_step);

    for (guint i = 0; i < checkpoints->len; i++) {
        const VsTrackedPoint *point =
            vs_run_monitor_tracked_at(monitor, g_array_index(checkpoints, int, i));

        if (!point || point->step < monitor->yardstick_from)
            continue;
        if (!best || point->figures[VS_TRACKED_MERIT] > best->figures[VS_TRACKED_MERIT] ||
            (point->figures[VS_TRACKED_MERIT] == best->figures[VS_TRACKED_MERIT] &&
             point->step > best->step))
            best = point;
    }
    return best ? best->step : 0;
}

gboolean vs_run_monitor_thin(const VsRunMonitor *monitor, const char *run_folder,
                             const VsSettings *settings, GError **error)
{
    const double budget = vs_settings_number(settings, "checkpoint_budget") * BYTES_PER_MB;
    g_autoptr(GArray) kept = vs_checkpoint_steps(run_folder);

    return vs_checkpoints_thin(run_folder, (guint64)budget, vs_run_monitor_best_of(monitor, kept),
                               error);
}

VsWarning *vs_run_monitor_warning(const VsRunMonitor *monitor, VsTrouble trouble)
{
    for (guint i = 0; i < monitor->warnings->len; i++) {
        VsWarning *warning = &g_array_index(monitor->warnings, VsWarning, i);

        if (warning->trouble == trouble && warning->ended == 0)
            return warning;
    }
    return NULL;
}

static void clear_term(gpointer data)
{
    g_free(((VsMeasuredTerm *)data)->name);
    g_free(((VsMeasuredTerm *)data)->weight);
}

static void clear_warning(gpointer data)
{
    VsWarning *warning = data;

    g_free(warning->message);
    g_free(warning->setting);
    g_free(warning->suggested);
}

void vs_run_monitor_free(VsRunMonitor *monitor)
{
    g_array_unref(monitor->terms);
    g_array_unref(monitor->shares);
    g_array_unref(monitor->tracked);
    g_array_unref(monitor->warnings);
    g_free(monitor->tracking_note);
    g_free(monitor->yardstick);
    g_free(monitor);
}

/* 0 if there is none. */
static int step_in(JsonObject *object, const char *key)
{
    const gint64 step = vs_json_count(object, key);

    return step > 0 && step < G_MAXINT ? (int)step : 0;
}

static double number_in(JsonObject *object, const char *key)
{
    return vs_node_number(object ? json_object_get_member(object, key) : NULL);
}

static void read_term(VsRunMonitor *monitor, JsonObject *entry)
{
    if (!vs_json_text(entry, "name") || monitor->terms->len == VS_MAX_LOSSES)
        return;

    const VsMeasuredTerm term = {g_strdup(vs_json_text(entry, "name")),
                                 g_strdup(vs_json_text(entry, "weight")),
                                 vs_json_is_true(entry, "has_map")};

    g_array_append_val(monitor->terms, term);
}

static void read_shares(VsRunMonitor *monitor, JsonObject *entry)
{
    VsSharePoint point = {.step = step_in(entry, "step"), .total = number_in(entry, "total")};
    gboolean is_whole = point.step > 0 && point.total >= 0;

    for (guint i = 0; i < monitor->terms->len; i++) {
        point.norms[i] = number_in(vs_json_object(entry, "norms"),
                                   g_array_index(monitor->terms, VsMeasuredTerm, i).name);
        is_whole &= point.norms[i] >= 0;
    }
    if (is_whole && monitor->shares->len < VS_MAX_SHARE_POINTS)
        g_array_append_val(monitor->shares, point);
}

static void read_tracked(VsRunMonitor *monitor, JsonObject *entry)
{
    VsTrackedPoint point = {.step = step_in(entry, "step")};

    for (int i = 0; i < VS_TRACKED_COUNT; i++)
        point.figures[i] = number_in(entry, figures[i].name);
    if (point.step > 0)
        g_array_append_val(monitor->tracked, point);
}

static void read_warning(VsRunMonitor *monitor, JsonObject *entry)
{
    const char *message = vs_json_text(entry, "message"), *setting = vs_json_text(entry, "setting");
    const char *suggested = vs_json_text(entry, "suggested");

    for (int i = 0; message && setting && suggested && i < VS_TROUBLE_COUNT; i++) {
        if (g_strcmp0(vs_json_text(entry, "trouble"), trouble_names[i]) != 0)
            continue;

        const VsWarning warning = {
            .trouble = (VsTrouble)i,
            .step = step_in(entry, "step"),
            .ended = step_in(entry, "ended"),
            .message = g_strdup(message),
            .setting = g_strdup(setting),
            .suggested = g_strdup(suggested),
            .raise = g_strcmp0(vs_json_text(entry, "direction"), "raise") == 0,
        };

        g_array_append_val(monitor->warnings, warning);
    }
}

static void read_each(VsRunMonitor *monitor, JsonObject *document, const char *key,
                      void (*read)(VsRunMonitor *monitor, JsonObject *entry))
{
    g_autoptr(GPtrArray) entries = vs_json_objects(document, key);

    for (guint i = 0; entries && i < entries->len; i++)
        read(monitor, entries->pdata[i]);
}

VsRunMonitor *vs_run_monitor_read(const char *run_folder)
{
    g_autoptr(JsonObject) document = vs_document_read(run_folder, VS_RUN_MONITOR, NULL);
    VsRunMonitor *monitor = g_new(VsRunMonitor, 1);

    *monitor = (VsRunMonitor){
        .terms = g_array_new(FALSE, FALSE, sizeof(VsMeasuredTerm)),
        .shares = g_array_new(FALSE, FALSE, sizeof(VsSharePoint)),
        .tracked = g_array_new(FALSE, FALSE, sizeof(VsTrackedPoint)),
        .tracking_note = g_strdup(vs_json_text(document, "tracking_note")),
        .yardstick = g_strdup(vs_json_text(document, "yardstick")),
        .yardstick_from = step_in(document, "yardstick_from"),
        .best_step = step_in(document, "best_step"),
        .warnings = g_array_new(FALSE, FALSE, sizeof(VsWarning)),
        .training_seconds = fmax(number_in(document, "training_seconds"), 0),
        .probing_seconds = fmax(number_in(document, "probing_seconds"), 0),
        .tracking_seconds = fmax(number_in(document, "tracking_seconds"), 0),
    };
    g_array_set_clear_func(monitor->terms, clear_term);
    g_array_set_clear_func(monitor->warnings, clear_warning);
    read_each(monitor, document, "terms", read_term);
    read_each(monitor, document, "shares", read_shares);
    read_each(monitor, document, "tracked", read_tracked);
    read_each(monitor, document, "warnings", read_warning);
    return monitor;
}

static void put_term(JsonObject *entry, const VsMeasuredTerm *term)
{
    json_object_set_string_member(entry, "name", term->name);
    json_object_set_string_member(entry, "weight", term->weight);
    json_object_set_boolean_member(entry, "has_map", term->has_map);
}

static void put_tracked(JsonObject *entry, const VsTrackedPoint *point)
{
    json_object_set_int_member(entry, "step", point->step);
    for (int i = 0; i < VS_TRACKED_COUNT; i++) {
        if (isfinite(point->figures[i]))
            json_object_set_double_member(entry, figures[i].name, point->figures[i]);
        else
            json_object_set_null_member(entry, figures[i].name);
    }
}

static void put_warnings(JsonObject *parent, const VsRunMonitor *monitor)
{
    JsonArray *warnings = vs_json_add_array(parent, "warnings");

    for (guint i = 0; i < monitor->warnings->len; i++) {
        const VsWarning *warning = &g_array_index(monitor->warnings, VsWarning, i);
        JsonObject *entry = vs_json_add_element(warnings);

        json_object_set_string_member(entry, "trouble", trouble_names[warning->trouble]);
        json_object_set_int_member(entry, "step", warning->step);
        if (warning->ended > 0)
            json_object_set_int_member(entry, "ended", warning->ended);
        else
            json_object_set_null_member(entry, "ended");
        json_object_set_string_member(entry, "setting", warning->setting);
        json_object_set_string_member(entry, "direction", warning->raise ? "raise" : "lower");
        json_object_set_string_member(entry, "suggested", warning->suggested);
        json_object_set_string_member(entry, "message", warning->message);
    }
}

static void put_shares(JsonObject *entry, const VsSharePoint *point, const GArray *terms)
{
    json_object_set_int_member(entry, "step", point->step);
    json_object_set_double_member(entry, "total", point->total);

    JsonObject *norms = vs_json_add_object(entry, "norms");
    for (guint i = 0; i < terms->len; i++)
        json_object_set_double_member(norms, g_array_index(terms, VsMeasuredTerm, i).name,
                                      point->norms[i]);
}

gboolean vs_run_monitor_write(const VsRunMonitor *monitor, const char *run_folder, GError **error)
{
    g_autoptr(JsonObject) document = vs_document_new("verisim-monitor");

    json_object_set_int_member(document, "best_step", monitor->best_step);
    json_object_set_string_member(document, "tracking_note", monitor->tracking_note);
    json_object_set_string_member(document, "yardstick", monitor->yardstick);
    json_object_set_int_member(document, "yardstick_from", monitor->yardstick_from);
    json_object_set_double_member(document, "training_seconds", monitor->training_seconds);
    json_object_set_double_member(document, "probing_seconds", monitor->probing_seconds);
    json_object_set_double_member(document, "tracking_seconds", monitor->tracking_seconds);
    put_warnings(document, monitor);

    JsonArray *tracked = vs_json_add_array(document, "tracked");
    JsonArray *terms = vs_json_add_array(document, "terms");
    JsonArray *shares = vs_json_add_array(document, "shares");

    for (guint i = 0; i < monitor->tracked->len; i++)
        put_tracked(vs_json_add_element(tracked),
                    &g_array_index(monitor->tracked, VsTrackedPoint, i));
    for (guint i = 0; i < monitor->terms->len; i++)
        put_term(vs_json_add_element(terms), &g_array_index(monitor->terms, VsMeasuredTerm, i));
    for (guint i = 0; i < monitor->shares->len; i++)
        put_shares(vs_json_add_element(shares), &g_array_index(monitor->shares, VsSharePoint, i),
                   monitor->terms);
    return vs_document_write(document, run_folder, VS_RUN_MONITOR, error);
}

void vs_run_monitor_rewind(VsRunMonitor *monitor, int step)
{
    for (guint i = monitor->shares->len; i-- > 0;)
        if (g_array_index(monitor->shares, VsSharePoint, i).step > step)
            g_array_remove_index(monitor->shares, i);
    for (guint i = monitor->tracked->len; i-- > 0;)
        if (g_array_index(monitor->tracked, VsTrackedPoint, i).step > step)
            g_array_remove_index(monitor->tracked, i);
    for (guint i = monitor->warnings->len; i-- > 0;) {
        VsWarning *warning = &g_array_index(monitor->warnings, VsWarning, i);

        if (warning->step > step)
            g_array_remove_index(monitor->warnings, i);
        else if (warning->ended > step)
            warning->ended = 0;
    }
    monitor->yardstick_from = MIN(monitor->yardstick_from, step + 1);
    if (monitor->best_step > step)
        monitor->best_step = 0;
}

gboolean vs_run_monitor_inherit(const char *parent_folder, const char *fork_folder, int step,
                                GError **error)
{
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(parent_folder);

    vs_run_monitor_rewind(monitor, step);
    monitor->best_step = 0;
    monitor->training_seconds = monitor->probing_seconds = monitor->tracking_seconds = 0;
    return vs_run_monitor_write(monitor, fork_folder, error);
}

static void describe_shares(const VsRunMonitor *monitor, JsonObject *shares)
{
    const VsSharePoint *point =
        &g_array_index(monitor->shares, VsSharePoint, monitor->shares->len - 1);

    json_object_set_int_member(shares, "step", point->step);
    json_object_set_double_member(shares, "total", point->total);

    JsonArray *terms = vs_json_add_array(shares, "terms");
    for (guint i = 0; i < monitor->terms->len; i++) {
        JsonObject *entry = vs_json_add_element(terms);

        put_term(entry, &g_array_index(monitor->terms, VsMeasuredTerm, i));
        json_object_set_double_member(entry, "norm", point->norms[i]);
        json_object_set_double_member(entry, "share", vs_share_of(point, i));
    }
}

void vs_run_monitor_describe(const char *run_folder, JsonObject *report)
{
    g_autoptr(VsRunMonitor) monitor = vs_run_monitor_read(run_folder);
    g_autofree char *model = vs_run_best_model_path(run_folder);

    json_object_set_null_member(report, "shares");
    json_object_set_null_member(report, "tracked");
    json_object_set_null_member(report, "best");
    if (monitor->shares->len > 0)
        describe_shares(monitor, vs_json_add_object(report, "shares"));
    for (guint i = 0; i < monitor->tracked->len; i++) {
        const VsTrackedPoint *point = &g_array_index(monitor->tracked, VsTrackedPoint, i);

        if (i + 1 == monitor->tracked->len)
            put_tracked(vs_json_add_object(report, "tracked"), point);
        if (point->step == monitor->best_step) {
            JsonObject *best = vs_json_add_object(report, "best");

            put_tracked(best, point);
            json_object_set_string_member(best, "model", vs_file_label(model));
        }
    }
    json_object_set_string_member(report, "tracking_note", monitor->tracking_note);
    put_warnings(report, monitor);
}
