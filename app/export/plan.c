#include "app/export/plan.h"

#include "app/export/format.h"

#include <glib/gi18n-lib.h>

typedef struct {
    const char *reason, *cause; /* both NULL for a frame that goes in */
} Verdict;

/* The one place where a frame is left out before it has been read. */
static Verdict judge(const VsExportPlan *plan, const VsExportItem *item)
{
    const VsFrame *frame = item->frame;

    if (frame->left_out == VS_LEFT_OUT_BLANK)
        return (Verdict){vs_problem_kind_name(VS_PROBLEM_BLANK), _("It is one flat colour")};
    if (frame->left_out)
        return (Verdict){"left-out", _("It is left out of the project")};
    if (item->real && frame->out_of_body && !plan->options.with_out_of_body)
        return (Verdict){vs_problem_kind_name(VS_PROBLEM_OUT_OF_BODY),
                         _("It may have been filmed outside the body")};
    if (!item->has_label && plan->options.format->needs_masks)
        return (Verdict){vs_problem_kind_name(VS_PROBLEM_MISSING_MASK),
                         _("It has no mask, and this format would call it empty")};
    if (plan->options.format->cannot_ignore && item->pick.edit &&
        vs_annotation_count_unlabelled(item->pick.edit) > 0)
        return (Verdict){"partly-ignored",
                         _("Its edited mask has ignored pixels, which this format would call "
                           "background")};
    return (Verdict){0};
}

/* Scores are of the run's newest pictures, and say nothing about one that it made earlier. */
static gboolean has_scores(const VsExportItem *item)
{
    return item->translated && !vs_pick_is_earlier(&item->pick);
}

static char *refuse_translation(const VsExportPlan *plan, const VsExportItem *item,
                                const char **reason)
{
    char *cause = vs_pick_refusal(&item->pick, plan->options.review, reason);

    return cause || !has_scores(item)
               ? cause
               : vs_filter_rejection(plan->options.filter, plan->scores, item->frame, reason);
}

static void add_frames(VsExportPlan *plan, VsDomainKind domain, gboolean translated)
{
    const GPtrArray *frames = plan->snapshot->domains[domain].frames;
    const gboolean real = domain == VS_REAL;

    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];
        VsExportItem item = {.frame = frame,
                             .translated = translated,
                             .real = real,
                             .has_depth = !!frame->depth_path};

        if (item.translated && plan->picks)
            item.pick = vs_picks_choose(plan->picks, frame, plan->options.review);
        else
            item.pick.edit = vs_frame_edit(frame, 0);
        item.has_label = frame->mask_path || item.pick.edit;
        if (!item.translated && !item.has_label)
            continue;

        Verdict verdict = judge(plan, &item);
        g_autofree char *refusal = !verdict.reason && item.translated
                                       ? refuse_translation(plan, &item, &verdict.reason)
                                       : NULL;

        verdict.cause = refusal ? refusal : verdict.cause;
        if (!verdict.cause)
            g_array_append_val(plan->items, item);
        else if (translated || domain != plan->source) /* or it has been listed already */
            vs_export_plan_omit(plan, frame->image_path, real, verdict.reason, verdict.cause);
    }
}

static void add_unread_files(VsExportPlan *plan)
{
    const GPtrArray *problems = plan->snapshot->domains[plan->source].problems;

    for (guint i = 0; i < problems->len; i++) {
        const VsProblem *problem = problems->pdata[i];

        if (problem->kind == VS_PROBLEM_UNREADABLE || problem->kind == VS_PROBLEM_UNSUPPORTED)
            vs_export_plan_omit(plan, problem->path, plan->source == VS_REAL,
                                vs_problem_kind_name(problem->kind), problem->cause);
    }
}

static void free_omission(gpointer data)
{
    VsExportOmission *omission = data;

    g_free(omission->name);
    g_free(omission->cause);
    g_free(omission);
}

VsExportPlan *vs_export_plan_new(VsProjectSnapshot *snapshot, const char *run, VsDomainKind source,
                                 VsExportOptions options, VsPicks *picks, VsScores *scores)
{
    const gboolean mixes = source == VS_SYNTHETIC && options.with_real;
    VsExportPlan *plan = g_new(VsExportPlan, 1);

    *plan = (VsExportPlan){.snapshot = vs_project_snapshot_ref(snapshot),
                           .options = options,
                           .source = source,
                           .numbering =
                               vs_numbering_of_domain(snapshot, mixes ? VS_ANY_DOMAIN : source),
                           .items = g_array_new(FALSE, FALSE, sizeof(VsExportItem)),
                           .left_out = g_ptr_array_new_with_free_func(free_omission),
                           .names = g_string_chunk_new(4096)};
    plan->run = g_strdup(run);
    plan->picks = picks ? vs_picks_ref(picks) : NULL;
    plan->scores = scores ? vs_scores_ref(scores) : NULL;
    if (options.filter.ignore_from > 0)
        plan->marked = vs_filter_claim_class(plan->numbering);
    add_unread_files(plan);
    add_frames(plan, source, TRUE);
    if (options.with_real)
        add_frames(plan, VS_REAL, FALSE);
    for (guint i = 0; i < plan->items->len; i++)
        vs_numbering_claim_edit(plan->numbering, vs_export_plan_item(plan, i)->pick.edit);
    return plan;
}

void vs_export_plan_free(VsExportPlan *plan)
{
    g_clear_pointer(&plan->scores, vs_scores_unref);
    g_clear_pointer(&plan->picks, vs_picks_unref);
    g_free(plan->run);
    vs_numbering_free(plan->numbering);
    vs_project_snapshot_unref(plan->snapshot);
    g_array_unref(plan->items);
    g_ptr_array_unref(plan->left_out);
    g_string_chunk_free(plan->names);
    g_free(plan);
}

VsExportCounts vs_export_plan_count(const VsExportPlan *plan)
{
    VsExportCounts counts = {.frames = plan->items->len};

    for (guint i = 0; i < plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(plan, i);

        counts.masks += item->has_label;
        counts.edits += item->pick.edit != NULL;
        counts.unused_edits += item->pick.had_edit;
        counts.translated += item->translated;
        counts.real += item->real;
        counts.depths += item->has_depth;
        counts.poses += item->frame->pose != NULL;
        counts.splits[item->frame->split]++;
        counts.verdicts[vs_pick_choice(&item->pick)] += item->translated;
        counts.earlier += vs_pick_is_earlier(&item->pick);
        counts.relabelled += item->relabelled;
        counts.replaced += item->pick.had_verdict;
    }
    for (guint i = 0; i < plan->left_out->len; i++) {
        const VsExportOmission *omission = plan->left_out->pdata[i];

        counts.rejected += g_str_equal(omission->reason, VS_REJECTED);
        counts.unsure += g_str_equal(omission->reason, VS_DOUBTED);
        counts.unreviewed += g_str_equal(omission->reason, VS_UNREVIEWED);
    }
    return counts;
}

const VsScoredFrame *vs_export_plan_scored(const VsExportPlan *plan, const VsExportItem *item)
{
    return plan->scores && has_scores(item) ? vs_scores_find(plan->scores, item->frame) : NULL;
}

void vs_export_plan_omit(VsExportPlan *plan, const char *path, gboolean real, const char *reason,
                         const char *cause)
{
    VsExportOmission *omission = g_new(VsExportOmission, 1);

    *omission =
        (VsExportOmission){g_filename_display_basename(path), reason, g_strdup(cause), real};
    g_ptr_array_add(plan->left_out, omission);
}

VsMask *vs_export_plan_read_mask(const VsExportPlan *plan, const VsExportItem *item,
                                 VsMaskFormat *format, GError **error)
{
    g_autoptr(VsMask) mask = vs_numbering_read_edited(plan->numbering, item->frame,
                                                      vs_pick_id(&item->pick), format, error);

    if (mask && plan->marked && has_scores(item) &&
        !vs_filter_mark(plan->options.filter, plan->scores, item->frame, plan->marked, mask, format,
                        error))
        return NULL;
    return g_steal_pointer(&mask);
}
