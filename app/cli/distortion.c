#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/distortion/coverage.h"
#include "app/distortion/distortion-job.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { LISTED = 10, LISTED_REGIONS = 2 };

static char *name, *out, *signal_text, *split, *threshold;
static gboolean again;

static const GOptionEntry options[] = {
    VS_OPTION("run", &name, "NAME", N_("The run whose translations are scored")),
    VS_OPTION("out", &out, "DIR",
              N_("Where the maps go, as grey PNGs; no file there is overwritten")),
    VS_OPTION("signal", &signal_text, "NAME",
              N_("combined (the default), or one of segmenter, features and structure")),
    VS_OPTION("split", &split, "NAME", N_("Only the frames of train, validation or test")),
    VS_OPTION("threshold", &threshold, "LEVEL",
              N_("From which level, up to 1, a pixel or a frame is distorted; 0.5 by default")),
    VS_FLAG("again", &again, N_("Score anew, even if the stored scores are current")),
    G_OPTION_ENTRY_NULL,
};

static void put_fraction(JsonObject *object, const char *key, double number)
{
    json_object_set_double_member(object, key, vs_level_digits(number));
}

static void put_classes(JsonObject *object, const VsNumbering *numbering, guint8 label,
                        guint8 looks)
{
    const VsClass *labelled = vs_class_at(numbering, label);
    const VsClass *seen = vs_class_at(numbering, looks);
    g_autofree char *sentence = vs_mixup_sentence(numbering, label, looks);

    json_object_set_string_member(object, "label", labelled ? labelled->name : NULL);
    json_object_set_string_member(object, "looks_like", seen ? seen->name : NULL);
    json_object_set_string_member(object, "sentence", sentence);
}

static void put_frame(JsonObject *entry, const VsFindings *findings, const VsFinding *finding)
{
    const VsScoredFrame *scored = finding->scored;

    json_object_set_string_member(entry, "name", scored->frame->name);
    put_fraction(entry, "score", scored->scores[findings->reading.signal]);
    json_object_set_string_member(entry, "split", vs_split_name(scored->frame->split));

    JsonObject *signals = vs_json_add_object(entry, "signals");
    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        if (vs_scores_have(findings->scores, signal))
            put_fraction(signals, vs_signal_name(signal), scored->scores[signal]);

    JsonArray *regions = vs_json_add_array(entry, "regions");
    for (guint i = 0; i < finding->regions->len; i++) {
        const VsBadRegion *region = &g_array_index(finding->regions, VsBadRegion, i);
        const int sides[] = {region->box.x, region->box.y, region->box.width, region->box.height};
        JsonObject *object = vs_json_add_element(regions);

        put_classes(object, vs_scores_basis(findings->scores)->numbering, region->label,
                    region->looks);
        put_fraction(object, "share", region->share);
        put_fraction(object, "level", region->level);

        JsonArray *box = vs_json_add_array(object, "box");
        for (gsize side = 0; side < G_N_ELEMENTS(sides); side++)
            json_array_add_int_element(box, sides[side]);
    }
}

static void put_findings(JsonObject *json, const VsFindings *findings)
{
    json_object_set_string_member(json, "signal", vs_signal_name(findings->reading.signal));
    put_fraction(json, "threshold", findings->reading.threshold);
    put_fraction(json, "mean_score", findings->mean);
    json_object_set_int_member(json, "distorted", findings->distorted);
    json_object_set_string_member(json, "identity", vs_scores_identity(findings->scores));

    JsonArray *frames = vs_json_add_array(json, "frames");
    for (guint i = 0; i < findings->frames->len; i++)
        put_frame(vs_json_add_element(frames), findings,
                  &g_array_index(findings->frames, VsFinding, i));

    JsonArray *cells = vs_json_add_array(json, "confusion");
    for (guint i = 0; i < findings->mixups->len; i++) {
        const VsMixup *mixup = findings->mixups->pdata[i];
        JsonObject *cell = vs_json_add_element(cells);

        put_classes(cell, vs_scores_basis(findings->scores)->numbering, mixup->label, mixup->looks);
        put_fraction(cell, "share", mixup->share);

        JsonArray *names = vs_json_add_array(cell, "frames");
        for (guint f = 0; f < mixup->frames->len; f++)
            json_array_add_string_element(names, ((const VsFrame *)mixup->frames->pdata[f])->name);
    }
}

static void tell_signals(VsCall *call, const VsScores *scores)
{
    JsonArray *names = vs_json_add_array(call->json, "signals");
    const VsSegmenter *segmenter = vs_scores_basis(scores)->segmenter;
    g_autofree char *list = vs_signal_list(scores);
    g_autofree char *untaught = segmenter->reason ? NULL : vs_untaught_classes(segmenter->lessons);

    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        if (vs_scores_have(scores, signal))
            json_array_add_string_element(names, vs_signal_name(signal));
    if (!vs_basis_judges_labels(vs_scores_basis(scores))) {
        vs_say(call, "%s", _("Judged by the openings that appear, vanish or move"));
        return;
    }
    vs_say(call, _("Signals: %s"), list);
    if (segmenter->reason)
        vs_say(call, _("  Without the segmenter: %s"), segmenter->reason);
    if (untaught)
        vs_say(call,
               _("  Without the segmenter for these classes, which match none of the real masks: "
                 "%s. “verisim classes” matches them"),
               untaught);
    if (!vs_scores_have(scores, VS_SIGNAL_FEATURES))
        vs_say(call, "  %s",
               vs_basis_has_weights(vs_scores_basis(scores))
                   ? _("Without the features, which need more labelled frames")
                   : _("Without the features, whose weights are missing; --again tries to fetch "
                       "them"));
}

static void say_worst(VsCall *call, const VsFindings *findings)
{
    const VsNumbering *numbering = vs_scores_basis(findings->scores)->numbering;

    vs_say(call, _("\nThe worst frames:"));
    for (guint i = 0; i < MIN(findings->frames->len, LISTED); i++) {
        const VsFinding *finding = &g_array_index(findings->frames, VsFinding, i);

        vs_say(call, "  %.2f  %s", finding->scored->scores[findings->reading.signal],
               finding->scored->frame->name);
        for (guint r = 0; r < MIN(finding->regions->len, LISTED_REGIONS); r++) {
            const VsBadRegion *region = &g_array_index(finding->regions, VsBadRegion, r);
            g_autofree char *sentence = vs_mixup_sentence(numbering, region->label, region->looks);

            vs_say(call, _("          %s (%.1f%% of the frame)"), sentence, 100 * region->share);
        }
    }
}

static int compare_counts(gconstpointer a, gconstpointer b)
{
    return (int)((const VsMixup *)b)->frames->len - (int)((const VsMixup *)a)->frames->len;
}

static void say_mixups(VsCall *call, const VsFindings *findings)
{
    g_autoptr(GPtrArray) faults = g_ptr_array_new();

    for (guint i = 0; i < findings->mixups->len; i++) {
        VsMixup *mixup = findings->mixups->pdata[i];

        if (mixup->label != mixup->looks)
            g_ptr_array_add(faults, mixup);
    }
    g_ptr_array_sort_values(faults, compare_counts);
    if (faults->len > 0)
        vs_say(call, _("\nThe commonest faults, in frames and as a share of the class:"));
    for (guint i = 0; i < MIN(faults->len, LISTED); i++) {
        const VsMixup *mixup = faults->pdata[i];
        g_autofree char *sentence = vs_mixup_sentence(vs_scores_basis(findings->scores)->numbering,
                                                      mixup->label, mixup->looks);

        vs_say(call, "  %6u  %5.1f%%  %s", mixup->frames->len, 100 * mixup->share, sentence);
    }
}

static void tell_the_rest(VsCall *call, const VsDistortionResult *result)
{
    JsonArray *skipped = vs_json_add_array(call->json, "skipped");

    json_object_set_int_member(call->json, "passed_over", result->passed_over);
    if (result->passed_over > 0)
        vs_say(call,
               g_dngettext(GETTEXT_PACKAGE, "%u frame is blank, has no mask or is not in the run",
                           "%u frames are blank, have no mask or are not in the run",
                           result->passed_over),
               result->passed_over);
    for (guint i = 0; i < result->failed->len; i++) {
        const VsScoredFrame *scored = result->failed->pdata[i];
        JsonObject *entry = vs_json_add_element(skipped);

        json_object_set_string_member(entry, "name", scored->frame->name);
        json_object_set_string_member(entry, "cause", scored->failure);
        vs_say(call, _("Skipped %s. %s"), scored->frame->name, scored->failure);
    }
}

static void describe(VsCall *call, const VsDistortionResult *result)
{
    const VsFindings *findings = result->findings;

    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE,
                       "Distorted, with a score of %g or more: %u of %u frame. Mean score: %.3f",
                       "Distorted, with a score of %g or more: %u of %u frames. Mean score: %.3f",
                       findings->frames->len),
           findings->reading.threshold, findings->distorted, findings->frames->len, findings->mean);
    tell_signals(call, findings->scores);
    tell_the_rest(call, result);
    put_findings(call->json, findings);
    say_worst(call, findings);
    say_mixups(call, findings);
    vs_put_path(call->json, "out", out);
    if (out)
        vs_say(call, _("\nThe maps are in %s"), vs_file_label(out));
}

static gboolean run(VsCall *call, GError **error)
{
    VsDistortionRequest request = {.project = call->operands[0],
                                   .run = name,
                                   .out = out,
                                   .what = {.has_split = split != NULL, .again = again}};

    if (!vs_require(name, "--run NAME", error) ||
        (out && !vs_require(*out ? out : NULL, "--out DIR", error)) ||
        (signal_text && !vs_signal_parse(signal_text, &request.what.signal, error)) ||
        (split && !vs_split_parse(split, &request.what.split, error)) ||
        (threshold && !vs_threshold_parse(threshold, "--threshold", &request.threshold, error)))
        return FALSE;

    g_autoptr(VsJob) job = vs_distortion_job_new(call->engine, request);
    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_distortion_job_result(job));
    return TRUE;
}

const VsCommand vs_distortion_command = {
    .name = "distortion",
    .operands = "PROJECT",
    .required = "--run NAME",
    .summary = N_("Finds where a run's translations show something other than their sources do"),
    .options = options,
    .computes = TRUE,
    .run = run,
};
