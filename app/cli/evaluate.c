#include "app/evaluate/evaluate.h"

#include "app/cli/command.h"
#include "app/cli/figures.h"
#include "app/cli/terminal.h"
#include "app/distortion/maps.h"
#include "app/evaluate/report-files.h"
#include "app/evaluate/report-json.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static GStrv runs;
static char *out, *preset, *frames, *seed, *features, *steps, *size, *encoder, *class, *limit;
static gboolean no_baseline, downstream, ignore_distorted;

static const GOptionEntry options[] = {
    VS_REPEATED_OPTION("run", &runs, "NAME", N_("A run to evaluate; may be repeated")),
    VS_OPTION("out", &out, "DIR",
              N_("Where report.html and scores.csv go; the project’s evaluation/ by default")),
    VS_OPTION("preset", &preset, "NAME",
              N_("standard, or paper: three folds and eval-2, which take days without a GPU")),
    VS_OPTION("frames", &frames, "N", N_("The most frames of each domain; 1000 by default")),
    VS_OPTION("features", &features, "NAME",
              N_("What measures realism: fid-inception, resnet50, resnet34, resnet18 or none")),
    VS_FLAG("no-baseline", &no_baseline, N_("Leave out the untranslated frames")),
    VS_OPTION("seed", &seed, "N", N_("The seed of the intervals and the segmenters")),
    VS_FLAG("downstream", &downstream,
            N_("Add eval-2, which trains one segmenter, and two for each column")),
    VS_OPTION("class", &class, "NAME", N_("eval-2 of this class against all else")),
    VS_OPTION("max-distortion", &limit, "SCORE",
              N_("eval-2 also without the frames that score higher")),
    VS_FLAG("ignore-distorted", &ignore_distorted, N_("eval-2 also without the distorted pixels")),
    VS_OPTION("steps", &steps, "N",
              N_("The steps of each segmenter or depth network that is trained")),
    VS_OPTION("size", &size, "WIDTHxHEIGHT", N_("Their size, in multiples of 32")),
    VS_OPTION("encoder", &encoder, "NAME", N_("Their encoder: resnet18, resnet34 or resnet50")),
    G_OPTION_ENTRY_NULL,
};

static gboolean read_options(VsEvaluateOptions *asked, GError **error)
{
    guint64 frame_count = 0;
    guint64 step_count = 0;

    *asked = (VsEvaluateOptions){.paper = g_strcmp0(preset, "paper") == 0,
                                 .features = features ? vs_file_label(features) : NULL,
                                 .no_baseline = no_baseline,
                                 .encoder = encoder ? vs_file_label(encoder) : NULL,
                                 .downstream = downstream,
                                 .class = class ? vs_file_label(class) : NULL,
                                 .ignore_distorted = ignore_distorted};
    if (preset && !asked->paper && !g_str_equal(preset, "standard"))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("The preset is standard or paper, not “%s”"), vs_file_label(preset));
    if (!vs_read_number("--frames", frames, 1, &frame_count, error) ||
        !vs_read_number("--steps", steps, 1, &step_count, error))
        return FALSE;
    asked->frames = (int)frame_count;
    asked->steps = (int)step_count;
    return vs_read_number("--seed", seed, 0, &asked->seed, error) &&
           (!size || vs_size_parse(size, &asked->size, error)) &&
           (!limit || vs_threshold_parse(limit, "--max-distortion", &asked->max_distortion, error));
}

typedef struct {
    const char *name, *table, *row;
} Headline;

static void put_figure(JsonObject *json, const VsReport *report, Headline headline)
{
    const VsScoreTable *table = vs_report_table(report, headline.table);
    const VsScoreRow *row = vs_score_table_row(table, headline.row ? headline.row : headline.name);
    guint column = 0;

    while (row && !((const VsScoreColumn *)table->columns->pdata[column])->run)
        column++;
    json_object_set_member(json, headline.name,
                           vs_json_number_new(row ? row->cells[column].value : (double)NAN));
}

/* The main figures of the first run, or nulls. */
static void put_headline(JsonObject *json, const VsReport *report)
{
    static const Headline always[] = {{"pixel_accuracy", "consistency", NULL},
                                      {"class_accuracy", "consistency", NULL},
                                      {"miou", "consistency", NULL}};
    static const Headline to_virtual[] = {{"fid", "realism", "fid_2048"},
                                          {"kid", "realism", "kid_2048"},
                                          {"ssim", "paired", NULL},
                                          {"psnr", "paired", NULL},
                                          {"abs_rel", "depth", NULL},
                                          {"sq_rel", "depth", NULL},
                                          {"rmse", "depth", NULL},
                                          {"recall", "registration", NULL},
                                          {"feature_shift", "features", NULL}};

    for (guint i = 0; i < G_N_ELEMENTS(always); i++)
        put_figure(json, report, always[i]);
    for (guint i = 0; report->to_virtual && i < G_N_ELEMENTS(to_virtual); i++)
        put_figure(json, report, to_virtual[i]);
}

static void describe(VsCall *call, const VsReport *report, const char *folder)
{
    g_autofree char *page = g_build_filename(folder, VS_REPORT_PAGE, NULL);
    g_autofree char *csv = g_build_filename(folder, VS_REPORT_TABLE, NULL);

    put_headline(call->json, report);
    vs_put_path(call->json, "report", page);
    vs_put_path(call->json, "csv", csv);
    vs_report_describe(report, call->json);
    vs_say_report(call, report);
    vs_say(call, _("Report: %s"), vs_file_label(page));
    vs_say(call, _("Table: %s"), vs_file_label(csv));
}

static gboolean run(VsCall *call, GError **error)
{
    VsEvaluateOptions asked;

    if (!vs_require(runs, "--run NAME", error) || !read_options(&asked, error))
        return FALSE;

    g_autoptr(VsProject) project = vs_project_open(call->operands[0], error);

    if (!project)
        return FALSE;

    g_autofree char *folder =
        out ? g_strdup(out) : vs_evaluation_folder(vs_project_folder(project));
    g_autoptr(VsJob) job = vs_evaluate_job_new(call->engine, vs_project_folder(project),
                                               (const char *const *)runs, &asked, folder);

    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_evaluation_job_report(job), folder);
    return TRUE;
}

const VsCommand vs_evaluate_command = {
    .name = "evaluate",
    .operands = "PROJECT",
    .required = "--run NAME",
    .summary = N_("Compares runs: by labels, realism and use, or to-virtual by depth and position"),
    .options = options,
    .computes = TRUE,
    .run = run,
};
