#include "app/evaluate/report-json.h"
#include "app/jobs/job-private.h"
#include "app/project/document.h"
#include "app/project/outside.h"
#include "app/review/pack-reply.h"
#include "app/review/report-parts.h"

#include <glib/gi18n-lib.h>

typedef struct {
    VsProject *project;
    char *folder;
    VsReviewReport report;
} Reporting;

static void name_runs(VsReport *figures, const VsVotes *votes)
{
    for (guint i = 0; i < votes->all->len; i++) {
        const VsVote *vote = &g_array_index(votes->all, VsVote, i);

        for (guint side = 0; side < vs_review_kind_sides(vote->review->kind); side++) {
            const char *run = vote->pictures[side]->run;

            if (run && !g_ptr_array_find_with_equal_func(figures->runs, run, g_str_equal, NULL))
                g_ptr_array_add(figures->runs, g_strdup(run));
        }
    }
}

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Reporting *self = state;
    const char *project_folder = vs_project_folder(self->project);
    VsReport *figures = self->report.figures;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    vs_job_report(job, _("Counting the answers"), 0, 0);

    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(self->project, error);

    if (!snapshot || (self->folder && !vs_snapshot_check_outside(snapshot, self->folder, error)))
        return FALSE;
    self->report.votes = vs_votes_read(project_folder, error);
    if (!self->report.votes)
        return FALSE;
    figures->project = g_filename_display_basename(project_folder);
    figures->date = g_date_time_format(now, "%FT%TZ");
    vs_votes_add_scores(self->report.votes, self->project, snapshot);
    name_runs(figures, self->report.votes);
    vs_report_add_rates(figures, self->report.votes);
    vs_report_add_prediction(figures, self->report.votes);
    vs_report_add_agreement(figures, self->report.votes);
    if (!vs_job_may_continue(job, error))
        return FALSE;
    vs_report_add_cases(&self->report, project_folder);
    return !self->folder || (vs_job_may_continue(job, error) &&
                             vs_review_report_save(&self->report, self->folder, error));
}

static void free_reporting(gpointer state)
{
    Reporting *self = state;

    for (guint i = 0; i < VS_CASE_LIST_COUNT; i++)
        g_ptr_array_unref(self->report.lists[i].cases);
    vs_report_unref(self->report.figures);
    g_clear_pointer(&self->report.votes, vs_votes_free);
    vs_project_unref(self->project);
    g_free(self->folder);
    g_free(self);
}

static const VsJobKind kind = {run, free_reporting};

VsJob *vs_review_report_job_new(VsProject *project, const char *folder)
{
    Reporting *self = g_new(Reporting, 1);

    *self = (Reporting){
        .project = vs_project_ref(project),
        .folder = g_strdup(folder),
        .report = {.figures = vs_report_new(),
                   .lists = {{.key = "disagreements", .title = _("Where Reviewers Disagree")},
                             {.key = "remarks", .title = _("Comments and Marked Places")}}}};
    for (guint i = 0; i < VS_CASE_LIST_COUNT; i++)
        self->report.lists[i].cases = g_ptr_array_new_with_free_func(vs_review_case_free);
    return vs_job_new(&kind, self);
}

const VsReviewReport *vs_review_report_job_result(VsJob *job)
{
    return &((Reporting *)vs_job_state(job, &kind))->report;
}

static void describe_case(const VsReviewCase *self, const VsVotes *votes, JsonObject *json)
{
    const VsVote *first = self->votes->pdata[0];

    json_object_set_string_member(json, "kind", vs_review_kind_name(first->review->kind));
    json_object_set_string_member(
        json, "frame", vs_review_is_to_virtual(first->review) ? NULL : first->pictures[0]->frame);

    JsonArray *answers = vs_json_add_array(json, "answers");

    for (guint i = 0; i < self->votes->len; i++) {
        const VsVote *vote = self->votes->pdata[i];
        const VsReviewPicture *sides = vs_review_item(vote->review, vote->position)->sides;
        JsonObject *answer = vs_json_add_element(answers);

        json_object_set_string_member(
            answer, "reviewer",
            ((const VsReviewer *)votes->reviewers->pdata[vote->reviewer])->title);
        json_object_set_int_member(answer, "review", vote->review->id);
        json_object_set_int_member(answer, "item", vote->position + 1);
        json_object_set_string_member(answer, "run", sides[0].run);
        json_object_set_string_member(answer, "right_run", sides[1].run);
        vs_answer_describe(vote->answer, answer);
    }
}

void vs_review_report_describe(const VsReviewReport *report, JsonObject *json)
{
    const VsVotes *votes = report->votes;

    json_object_set_int_member(json, "answers", votes->all->len);
    json_object_set_int_member(json, "reviewers", votes->reviewers->len);
    vs_report_describe_tables(report->figures, json);
    for (guint i = 0; i < VS_CASE_LIST_COUNT; i++) {
        const GPtrArray *cases = report->lists[i].cases;
        JsonArray *list = vs_json_add_array(json, report->lists[i].key);

        for (guint index = 0; index < cases->len; index++)
            describe_case(cases->pdata[index], votes, vs_json_add_element(list));
    }
}
