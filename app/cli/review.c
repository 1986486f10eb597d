#include "app/cli/figures.h"
#include "app/cli/terminal.h"
#include "app/review/make.h"
#include "app/review/merge.h"
#include "app/review/pack-job.h"
#include "app/review/report.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static GStrv runs;
static char *kind, *count, *repeats, *order, *seed, *out, *number;
static gboolean overwrite, same_person;

static const GOptionEntry making_options[] = {
    VS_REPEATED_OPTION("run", &runs, "NAME", N_("A run to review; may be repeated")),
    VS_OPTION("kind", &kind, "NAME",
              N_("quality (the default), real-or-generated, or which-is-better for two runs")),
    VS_OPTION("count", &count, "N", N_("How many items, with the repeats; 50 by default")),
    VS_OPTION("repeats", &repeats, "N",
              N_("How many of them are second showings; one in ten by default")),
    VS_OPTION("order", &order, "NAME",
              N_("random (the default), or worst for the highest distortion scores")),
    VS_OPTION("seed", &seed, "N",
              N_("The seed of the sample, order and sides; 0, or random for a blinded study")),
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry packing_options[] = {
    VS_OPTION("out", &out, "FILE", N_("The pack; the page for browsers goes beside it, as .html")),
    VS_OPTION("review", &number, "N", N_("Pack this review of the project instead of a new one")),
    VS_FLAG("overwrite", &overwrite, N_("Replace an earlier pack and page of that name")),
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry merging_options[] = {
    VS_FLAG("same-person", &same_person,
            N_("Drop other answers under this name, as when a reviewer had to begin again")),
    G_OPTION_ENTRY_NULL,
};

static const GOptionEntry reporting_options[] = {
    VS_OPTION("out", &out, "DIR",
              N_("Where the HTML and CSV files go; the project’s reports/ by default")),
    G_OPTION_ENTRY_NULL,
};

static gboolean read_request(VsReviewRequest *request, GError **error)
{
    guint64 items = VS_REVIEW_DEFAULT_COUNT;
    guint64 again = 0;

    *request = (VsReviewRequest){.runs = (const char *const *)runs,
                                 .worst_first = order && g_ascii_strcasecmp(order, "worst") == 0};
    if (order && !request->worst_first && g_ascii_strcasecmp(order, "random") != 0)
        return vs_fail(error, VS_ERROR_INVALID_SETTING, _("The order is random or worst, not “%s”"),
                       vs_file_label(order));
    if (!vs_require(runs, "--run NAME", error) ||
        (kind && !vs_review_kind_parse(vs_file_label(kind), &request->kind, error)) ||
        !vs_read_number("--count", count, 1, &items, error) ||
        !vs_read_number("--repeats", repeats, 0, &again, error) ||
        !vs_read_number("--seed", seed, 0, &request->seed, error))
        return FALSE;
    /* With one seed, all blinded studies of one length would have one key. */
    if (!seed && request->kind != VS_REVIEW_QUALITY)
        request->seed = g_random_int_range(1, G_MAXINT32);
    request->count = (guint)items;
    request->repeats = repeats ? (int)again : VS_REVIEW_DEFAULT_REPEATS;
    return vs_review_request_check(request, error);
}

static VsReview *make(const VsCall *call, VsProject *project, const VsReviewRequest *request,
                      GError **error)
{
    g_autoptr(VsJob) job = vs_review_job_new(call->engine, project, request);

    return vs_terminal_run(job, error) ? vs_review_ref(vs_review_job_result(job)) : NULL;
}

static void describe(VsCall *call, const VsReview *review, JsonObject *json)
{
    const guint sides = vs_review_kind_sides(review->kind);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    JsonArray *list = vs_json_add_array(json, "runs");
    guint repeated = 0;

    for (guint i = 0; i < review->items->len * sides; i++) {
        char *run = vs_review_item(review, i / sides)->sides[i % sides].run;

        if (run && !g_ptr_array_find_with_equal_func(names, run, g_str_equal, NULL)) {
            g_ptr_array_add(names, run);
            json_array_add_string_element(list, run);
        }
    }
    for (guint i = 0; i < review->items->len; i++)
        repeated += vs_review_item(review, i)->first != i;
    json_object_set_int_member(json, "review", review->id);
    json_object_set_string_member(json, "kind", vs_review_kind_name(review->kind));
    json_object_set_string_member(json, "order", review->worst_first ? "worst" : "random");
    json_object_set_int_member(json, "seed", (gint64)review->seed);
    json_object_set_int_member(json, "items", review->items->len);
    json_object_set_int_member(json, "repeats", repeated);

    g_autofree char *joined = names->len > 0 ? g_strjoinv(", ", (GStrv)names->pdata) : NULL;

    vs_say(call, _("Review %d (%s) of %s. Items: %u, of which repeats: %u."), (int)review->id,
           vs_review_kind_name(review->kind), joined ? joined : "", review->items->len, repeated);
}

static gboolean run_new(VsCall *call, GError **error)
{
    VsReviewRequest request;
    g_autoptr(VsProject) project =
        read_request(&request, error) ? vs_project_open(call->operands[0], error) : NULL;
    g_autoptr(VsReview) review = project ? make(call, project, &request, error) : NULL;

    if (review)
        describe(call, review, call->json);
    return review != NULL;
}

static gboolean read_number(guint64 *id, GError **error)
{
    return runs || kind || count || repeats || order || seed
               ? vs_fail(error, VS_ERROR_INVALID_SETTING,
                         _("--review packs a review as it is, so it goes without the options that "
                           "make one"))
               : vs_read_number("--review", number, 1, id, error);
}

static gboolean run_pack(VsCall *call, GError **error)
{
    VsReviewRequest request = {0};
    guint64 id = 0;

    if (!(number ? read_number(&id, error) : read_request(&request, error)) ||
        !vs_require(out, "--out FILE", error))
        return FALSE;

    g_autoptr(VsProject) project = vs_project_open(call->operands[0], error);

    if (!project || !vs_pack_check_out(project, out, overwrite, error))
        return FALSE;

    g_autoptr(VsReview) review = number
                                     ? vs_review_read(vs_project_folder(project), (gint64)id, error)
                                     : make(call, project, &request, error);
    g_autoptr(VsJob) job = review ? vs_pack_job_new(project, review, out, overwrite) : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;

    const VsPackResult *result = vs_pack_job_result(job);
    g_autofree char *advice = vs_pack_advice(result);

    describe(call, review, call->json);
    vs_put_path(call->json, "pack", result->pack);
    vs_put_path(call->json, "page", result->page);
    json_object_set_int_member(call->json, "real_frames", result->real_frames);
    vs_say(call, "%s", advice);
    return TRUE;
}

static gboolean run_list(VsCall *call, GError **error)
{
    g_autoptr(VsProject) project = vs_project_open(call->operands[0], error);
    g_autoptr(VsDatabase) database =
        project ? vs_database_begin(vs_project_folder(project), VS_DATABASE_READ, error) : NULL;
    g_autoptr(GPtrArray) reviews = database ? vs_reviews_load(database) : NULL;

    if (!reviews || !vs_database_check(database, error))
        return FALSE;

    JsonArray *list = vs_json_add_array(call->json, "reviews");

    for (guint i = 0; i < reviews->len; i++) {
        g_autoptr(GPtrArray) sittings = vs_sittings_load(database, reviews->pdata[i]);
        JsonObject *review = vs_json_add_element(list);
        JsonArray *reviewers = vs_json_add_array(review, "reviewers");

        describe(call, reviews->pdata[i], review);
        for (guint index = 0; index < sittings->len; index++) {
            const VsSitting *sitting = sittings->pdata[index];
            JsonObject *reviewer = vs_json_add_element(reviewers);

            json_object_set_string_member(reviewer, "name", sitting->reviewer);
            json_object_set_int_member(reviewer, "answers", vs_answers_count(sitting->answers));
            vs_say(call, _("  %s has answered %u."), sitting->reviewer,
                   vs_answers_count(sitting->answers));
        }
    }
    if (reviews->len == 0)
        vs_say(call, "%s", _("The project has no reviews."));
    return vs_database_check(database, error);
}

static gboolean run_merge(VsCall *call, GError **error)
{
    static const char *const outcomes[] = {"new", "updated", "unchanged", "older"};
    g_autoptr(VsProject) project = vs_project_open(call->operands[0], error);
    g_autoptr(VsJob) job =
        project ? vs_merge_job_new(vs_project_folder(project), call->operands[1], same_person)
                : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;

    const GArray *merged = vs_merge_job_result(job);
    g_autofree char *summary = vs_merge_summary(merged);
    JsonArray *files = vs_json_add_array(call->json, "files");
    guint changed = 0;
    guint namesakes = 0;

    for (guint i = 0; i < merged->len; i++) {
        const VsMerged *one = &g_array_index(merged, VsMerged, i);
        JsonObject *json = vs_json_add_element(files);

        vs_put_path(json, "file", one->file);
        json_object_set_int_member(json, "review", one->review);
        json_object_set_string_member(json, "reviewer", one->reviewer);
        json_object_set_string_member(json, "outcome", outcomes[one->outcome]);
        json_object_set_int_member(json, "answers", one->answers);
        json_object_set_int_member(json, "items", one->items);
        json_object_set_int_member(json, "namesakes", one->namesakes);
        changed += one->changed;
        namesakes += one->namesakes;
    }
    json_object_set_int_member(call->json, "changed", changed);
    vs_say(call, "%s", summary);
    if (namesakes > 0)
        vs_say(call, "%s", _("If it is one person who began again, add --same-person."));
    return TRUE;
}

static void say_cases(VsCall *call, const VsCaseList *list)
{
    g_autofree char *rest = vs_case_list_rest(list);

    vs_say(call, "%s", list->title);
    for (guint i = 0; i < MIN(list->cases->len, VS_SHOWN_CASES); i++) {
        const VsReviewCase *one = list->cases->pdata[i];

        vs_say(call, "%s", one->title);
        for (GStrv saying = one->sayings; *saying; saying++)
            vs_say(call, "  %s", *saying);
    }
    vs_say(call, "%s%s", rest ? rest : "", rest ? "\n" : "");
}

static gboolean run_report(VsCall *call, GError **error)
{
    static const char *const files[][2] = {
        {"report", VS_REVIEW_PAGE}, {"csv", VS_REVIEW_FIGURES}, {"answers_csv", VS_REVIEW_ANSWERS}};
    g_autoptr(VsProject) project = vs_project_open(call->operands[0], error);

    if (!project)
        return FALSE;

    g_autofree char *folder =
        out ? g_strdup(out) : g_build_filename(vs_project_folder(project), "reports", NULL);
    g_autoptr(VsJob) job = vs_review_report_job_new(project, folder);

    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsReviewReport *report = vs_review_report_job_result(job);

    vs_review_report_describe(report, call->json);
    vs_say_report(call, report->figures);
    for (guint i = 0; i < VS_CASE_LIST_COUNT; i++) {
        if (report->lists[i].cases->len > 0)
            say_cases(call, &report->lists[i]);
    }
    if (report->votes->all->len == 0)
        vs_say(call, "%s", _("There are no verdicts yet."));
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i][1], NULL);

        vs_put_path(call->json, files[i][0], path);
        vs_say(call, _("Wrote %s"), vs_file_label(path));
    }
    return TRUE;
}

static const VsCommand steps[] = {
    {.name = "review new",
     .operands = "PROJECT",
     .required = "--run NAME",
     .summary = N_("Makes a review, to be answered in the studio or packed later"),
     .options = making_options,
     .computes = TRUE,
     .run = run_new},
    {.name = "review pack",
     .operands = "PROJECT",
     .required = "--run NAME --out FILE",
     .summary = N_("Makes a review, and writes it as a pack and as a page for browsers"),
     .options = making_options,
     .more_options = packing_options,
     .computes = TRUE,
     .run = run_pack},
    {.name = "review merge",
     .operands = "PROJECT FILE",
     .summary = N_("Takes in the answers that a reviewer sent back"),
     .options = merging_options,
     .run = run_merge},
    {.name = "review list",
     .operands = "PROJECT",
     .summary = N_("Lists the reviews, and how far each reviewer has come"),
     .run = run_list},
    {.name = "review report",
     .operands = "PROJECT",
     .summary = N_("Reports acceptance, fooling rates, preferences and agreement"),
     .options = reporting_options,
     .run = run_report},
};

static gboolean refuse_step(VsCall *call, GError **error)
{
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("“%s” is not one of new, pack, merge, list and report"),
                   vs_file_label(call->operands[0]));
}

const VsCommand vs_review_command = {
    .name = "review",
    .operands = "new|pack|merge|list|report",
    .required = "PROJECT",
    .summary = N_("Has clinicians judge runs: “review pack”, “review merge”, “review report”"),
    .run = refuse_step,
};

int vs_review_main(GStrv words)
{
    return vs_steps_main(&vs_review_command, steps, G_N_ELEMENTS(steps), words);
}
