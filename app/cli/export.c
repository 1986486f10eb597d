#include "app/jobs/export.h"

#include "app/cli/content.h"
#include "app/cli/terminal.h"
#include "app/export/reviewed.h"
#include "app/jobs/manifest.h"
#include "app/project/run.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *name, *out, *format, *max_distortion, *threshold;
static gboolean with_real, with_out_of_body, confirmed, ignore_distorted;
static gboolean only_accepted, with_rejected, newest_only;

static const GOptionEntry options[] = {
    VS_OPTION("run", &name, "NAME", N_("The run whose model translates")),
    VS_OPTION("out", &out, "DIR", N_("A new or empty folder for the dataset")),
    VS_OPTION("format", &format, "NAME",
              N_("folder (the default), coco, voc, yolo, nnunet or cvat")),
    VS_OPTION("max-distortion", &max_distortion, "SCORE",
              N_("Leave out frames whose distortion score, up to 1, is above this")),
    VS_FLAG("ignore-distorted", &ignore_distorted, N_("Mark distorted pixels as ignored")),
    VS_OPTION("threshold", &threshold, "LEVEL", N_("From which level they are; 0.5 by default")),
    VS_FLAG("only-accepted", &only_accepted, N_("Keep only the pictures that reviewers accepted")),
    VS_FLAG("with-rejected", &with_rejected, N_("Keep even those that a reviewer rejected")),
    VS_FLAG("newest-only", &newest_only,
            N_("Take no accepted or edited picture from earlier in the run")),
    VS_FLAG("with-real", &with_real,
            N_("Mix in the real frames that have a label, as they were recorded")),
    VS_FLAG("with-out-of-body", &with_out_of_body,
            N_("Even those that seem to be filmed outside the body")),
    VS_FLAG("confirm-real", &confirmed,
            N_("Agree that real frames leave the project, without being asked")),
    G_OPTION_ENTRY_NULL,
};

static void describe_left_out(VsCall *call, const GPtrArray *omissions)
{
    JsonArray *left_out = vs_json_add_array(call->json, "left_out");
    const guint count = omissions->len;

    if (count > 0)
        vs_say(call,
               g_dngettext(GETTEXT_PACKAGE, "  %u was left out:", "  %u were left out:", count),
               count);
    for (guint i = 0; i < count; i++) {
        const VsExportOmission *file = omissions->pdata[i];
        vs_tell_problem(call, left_out, file->name, file->reason, file->cause);
    }
}

/* Scores are there but unused, so the user may like to know what they would change. */
static void offer_filter(VsCall *call, const VsScores *scores)
{
    const VsFilterEffect frames =
        vs_filter_effect((VsDistortionFilter){VS_DISTORTION_LIMIT, 0}, scores);
    const VsFilterEffect pixels =
        vs_filter_effect((VsDistortionFilter){0, VS_DISTORTION_LIMIT}, scores);

    if (frames.above > 0 || pixels.marked > 0)
        vs_say(call,
               _("“--max-distortion 0.5” would leave out %u of the %u scored frames, and "
                 "“--ignore-distorted” would mark %.1f%% of their pixels."),
               frames.above, frames.frames, 100 * pixels.marked_share);
}

static void describe(VsCall *call, const VsExportResult *result)
{
    const VsExportCounts counts = vs_export_plan_count(result->plan);
    g_autofree char *remarks = vs_export_result_remarks(result);

    json_object_set_string_member(call->json, "format", result->plan->options.format->name);
    json_object_set_int_member(call->json, "images", counts.frames);
    json_object_set_int_member(call->json, "masks", counts.masks);
    json_object_set_int_member(call->json, "edited_masks", counts.edits);
    json_object_set_int_member(call->json, "real", counts.real);
    json_object_set_int_member(call->json, "depths", counts.depths);
    json_object_set_int_member(call->json, "poses", counts.poses);

    JsonObject *splits = vs_json_add_object(call->json, "splits");
    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++)
        json_object_set_int_member(splits, vs_split_name(split), counts.splits[split]);
    json_object_set_double_member(call->json, "seconds_per_image", result->seconds_per_image);
    vs_export_describe_reviews(result->plan, call->json);
    vs_describe_loss(result->loss, call->json);
    vs_put_path(call->json, "out", out);
    vs_put_path(call->json, "key", result->key);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "Exported %u frame, %u with a mask, into %s",
                       "Exported %u frames, %u with a mask, into %s", counts.frames),
           counts.frames, counts.masks, vs_file_label(out));
    describe_left_out(call, result->plan->left_out);
    if (remarks)
        vs_say(call, "%s", remarks);
    if (result->plan->scores && !vs_filter_is_on(result->plan->options.filter))
        offer_filter(call, result->plan->scores);
}

static gboolean ask_consent(VsCall *call, const char *text, GError **error)
{
    char answer[64];

    if (vs_engine_team(call->engine)->size > 1 || !isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return vs_fail(error, VS_ERROR_FAILED, _("%s To confirm, add --confirm-real"), text);
    g_printerr(_("%s\nExport them? [y/N] "), text);
    return (fgets(answer, sizeof answer, stdin) && rpmatch(answer) == 1) ||
           vs_fail(error, VS_ERROR_FAILED, _("Nothing was exported"));
}

static gboolean run_export(VsCall *call, VsExportRequest request, char **question, GError **error)
{
    g_autoptr(VsJob) job = vs_export_job_new(call->engine, request);
    gboolean done = vs_terminal_run(job, error);

    if (done)
        describe(call, vs_export_job_result(job));
    else if (vs_export_job_unconfirmed(job) > 0)
        *question = vs_export_consent_text(job);
    return done;
}

static gboolean read_filter(VsDistortionFilter *filter, GError **error)
{
    filter->ignore_from = ignore_distorted ? VS_DISTORTION_LIMIT : 0;
    return (!max_distortion ||
            vs_threshold_parse(max_distortion, "--max-distortion", &filter->max_score, error)) &&
           (!threshold ||
            (vs_require(ignore_distorted ? "" : NULL, "--ignore-distorted", error) &&
             vs_threshold_parse(threshold, "--threshold", &filter->ignore_from, error)));
}

static gboolean read_review_filter(VsReviewFilter *filter, GError **error)
{
    filter->newest_only = newest_only;
    if (only_accepted || with_rejected)
        filter->taking = only_accepted ? VS_TAKE_ACCEPTED : VS_TAKE_ALL;
    return !only_accepted || !with_rejected ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("Give --only-accepted or --with-rejected, not both"));
}

static gboolean translates_real_frames(const VsCall *call)
{
    g_autoptr(VsProject) project = vs_project_open(call->operands[0], NULL);
    g_autofree char *folder = project ? vs_run_find(vs_project_folder(project), name, NULL) : NULL;

    return folder && vs_run_source_domain(folder) == VS_REAL;
}

static gboolean run(VsCall *call, GError **error)
{
    VsExportRequest request = {call->operands[0],
                               name,
                               out,
                               {.with_real = with_real, .with_out_of_body = with_out_of_body},
                               confirmed};
    g_autofree char *question = NULL;

    if (!vs_require(name, "--run NAME", error) || !vs_require(out, "--out DIR", error) ||
        (with_out_of_body && !vs_require(with_real || translates_real_frames(call) ? "" : NULL,
                                         "--with-real", error)) ||
        !read_filter(&request.options.filter, error) ||
        !read_review_filter(&request.options.review, error))
        return FALSE;
    request.options.format = format ? vs_export_format_find(format, error) : vs_export_formats[0];
    if (!request.options.format)
        return FALSE;

    gboolean done = run_export(call, request, &question, error);

    if (!question)
        return done;
    g_clear_error(error);
    request.confirmed = TRUE;
    return ask_consent(call, question, error) && run_export(call, request, &question, error);
}

const VsCommand vs_export_command = {
    .name = "export",
    .operands = "PROJECT",
    .required = "--run NAME --out DIR",
    .summary = N_("Writes a run's translations with their labels, as a dataset"),
    .options = options,
    .computes = TRUE,
    .in_team = TRUE,
    .run = run,
};
