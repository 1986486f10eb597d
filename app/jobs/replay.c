#include "app/jobs/replay.h"

#include "app/jobs/job-private.h"
#include "app/jobs/train-settings.h"
#include "app/project/digest.h"
#include "app/project/run-curves.h"
#include "app/project/run-places.h"
#include "app/project/run-published.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

gboolean vs_replay_plan(VsOpenRun *run, const char *original, const VsTrainRequest *request,
                        GError **error)
{
    VsRunRecord *record = run->record = vs_run_record_read(original, error);
    g_autoptr(VsSettings) before = record ? vs_run_settings_at(record, G_MAXINT) : NULL;
    g_autoptr(VsSettings) after = before ? vs_replayed_settings(request, before, error) : NULL;

    if (!after)
        return FALSE;

    g_autoptr(GArray) changes = vs_settings_differences(before, after);
    for (guint i = 0; i < changes->len; i++) {
        const VsDifference *change = &g_array_index(changes, VsDifference, i);
        vs_run_record_change(record, 0, change->name, change->second);
    }
    vs_run_record_descend(record, original, VS_ORIGIN_REPLAY, 0);
    g_array_set_size(record->stints, 0);
    run->checkpoint = g_new0(VsCheckpoint, 1);
    return TRUE;
}

gboolean vs_replay_fill(const char *original, const char *folder, GError **error)
{
    g_autofree char *copy = g_build_filename(folder, VS_RUN_ORIGINAL, NULL);

    return vs_file_make_folder(copy, error) && vs_run_copy_record(original, copy, error);
}

static VsRunRecord *read_original(const VsOpenRun *run)
{
    g_autofree char *folder = g_build_filename(run->folder, VS_RUN_ORIGINAL, NULL);
    g_autoptr(VsRunRecord) original = vs_run_record_read(folder, NULL);

    return original && original->settings ? g_steal_pointer(&original) : NULL;
}

/* A record that does not say how far it got is replayed to its end. */
static int last_step_of(const VsRunRecord *original)
{
    int reached = vs_run_reached(original);

    return reached > 0 ? reached : vs_run_total(original);
}

int vs_replay_last_step(const VsOpenRun *run)
{
    g_autoptr(VsRunRecord) original = read_original(run);

    return original ? last_step_of(original) : 0;
}

typedef struct {
    GPtrArray *names; /* static */
    GString *text;
} Causes;

static G_GNUC_PRINTF(3, 4) void add_cause(Causes *causes, const char *name, const char *format, ...)
{
    va_list arguments;

    if (g_ptr_array_find_with_equal_func(causes->names, name, g_str_equal, NULL))
        return;
    g_ptr_array_add(causes->names, (gpointer)name);
    g_string_append_c(causes->text, ' ');
    va_start(arguments, format);
    g_string_append_vprintf(causes->text, format, arguments);
    va_end(arguments);
}

/* The parts are those of the text in a checkpoint. */
static void compare_engines(Causes *causes, int step, const char *original, const char *replay)
{
    static const struct {
        const char *name, *title;
    } parts[] = {{"build", N_("the build")},
                 {"device", N_("the device")},
                 {"precision", N_("the precision")},
                 {"threads", N_("the number of threads (OMP_NUM_THREADS)")},
                 {"ranks", N_("the number of ranks")}};
    static const char pattern[] = "^([^,]*), (.*), ([^,]*), (\\d+) threads, (\\d+) ranks$";
    g_auto(GStrv) theirs = g_regex_split_simple(pattern, original, 0, 0);
    g_auto(GStrv) ours = g_regex_split_simple(pattern, replay, 0, 0);
    gboolean parsed = MIN(g_strv_length(theirs), g_strv_length(ours)) > G_N_ELEMENTS(parts);

    for (guint i = 0; i < (parsed ? G_N_ELEMENTS(parts) : 1); i++) {
        const char *there = parsed ? theirs[i + 1] : original,
                   *here = parsed ? ours[i + 1] : replay;

        if (!g_str_equal(there, here))
            add_cause(causes, parts[i].name,
                      _("From step %d, %s was “%s” in the original and is “%s” here."), step + 1,
                      _(parts[i].title), there, here);
    }
}

static const char *engine_at(const VsRunRecord *record, int step)
{
    const char *engine = NULL;

    for (guint i = 0; i < record->stints->len; i++)
        if (g_array_index(record->stints, VsStint, i).step <= step)
            engine = g_array_index(record->stints, VsStint, i).engine;
    return engine;
}

static void compare_stints(Causes *causes, const VsRunRecord *original, const VsRunRecord *replay)
{
    const GArray *both[] = {original->stints, replay->stints};

    for (guint side = 0; side < G_N_ELEMENTS(both); side++) {
        for (guint i = 0; i < both[side]->len; i++) {
            int step = g_array_index(both[side], VsStint, i).step;
            const char *theirs = engine_at(original, step), *ours = engine_at(replay, step);

            if (theirs && ours && step < last_step_of(original))
                compare_engines(causes, step, theirs, ours);
        }
    }
}

void vs_replay_warn(VsJob *job, const VsOpenRun *run, VsTraining *training)
{
    g_autofree char *engine = vs_training_engine(training);
    g_autoptr(VsRunRecord) planned = vs_run_record_new();
    g_autoptr(VsRunRecord) original = read_original(run);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(_("The replay may not give the same bits."));

    if (!original || !engine)
        return;
    vs_run_record_begin_stint(planned, run->checkpoint->step, engine);
    compare_stints(&(Causes){names, text}, original, planned);
    if (names->len > 0)
        vs_job_note(job, "%s", text->str);
}

static void find_causes(Causes *causes, const VsOpenRun *run, const VsRunRecord *original)
{
    g_autofree char *changed = vs_run_places_find_changed(run->folder);

    compare_stints(causes, original, run->record);
    if (changed)
        add_cause(causes, "frames", _("%s is not the frame that the original learned from."),
                  vs_file_label(changed));
    if (!vs_run_same_changes(original, run->record, last_step_of(original)))
        add_cause(causes, "settings", _("A setting was changed during the replay."));
    if (causes->names->len == 0)
        g_string_append_printf(causes->text, " %s",
                               _("The record shows no cause. The build may differ under the same "
                                 "version, or the frames or masks in a way that it cannot show."));
}

void vs_replay_judge(const VsOpenRun *run, VsReplayOutcome *outcome)
{
    g_autoptr(VsRunRecord) original = read_original(run);
    g_autofree char *folder = g_build_filename(run->folder, VS_RUN_ORIGINAL, NULL);

    if (!original)
        return;

    const char *name = run->record->lineage.parent;
    int last = last_step_of(original), compared = 0;
    int first = vs_curves_first_difference(folder, run->folder, last, &compared);
    g_autofree char *model = vs_run_model_path(run->folder);
    g_autofree char *digest = original->model_digest ? vs_file_digest(model, NULL) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    GString *text = g_string_new(NULL);

    if (first > 0 || g_strcmp0(digest, original->model_digest) != 0) {
        outcome->verdict = VS_REPLAY_DIFFERENT;
        if (first > 0)
            g_string_printf(text, _("The replay differs from %s, first in step %d."), name, first);
        else
            g_string_printf(text, _("The replay’s model differs from that of %s."), name);
        find_causes(&(Causes){names, text}, run, original);
    } else if (digest || compared == last) {
        outcome->verdict = VS_REPLAY_SAME;
        g_string_printf(text,
                        digest ? _("The replay equals %s: the model of step %d has the same bits.")
                               : _("The replay equals %s: the losses of all %d steps have the same "
                                   "bits. The record has no model to compare."),
                        name, last);
    } else {
        outcome->verdict = VS_REPLAY_UNKNOWN;
        g_string_printf(text, _("The record of %s has no result of step %d to compare with."), name,
                        last);
    }
    outcome->first_difference = first;
    outcome->causes = g_strdupv((GStrv)names->pdata);
    outcome->summary = g_string_free(text, FALSE);
}
