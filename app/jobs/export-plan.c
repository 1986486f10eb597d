#include "app/jobs/export-plan.h"

static void free_left_out(gpointer file)
{
    g_free(((VsLeftOut *)file)->name);
    g_free(((VsLeftOut *)file)->cause);
    g_free(file);
}

static void leave_out(VsExportPlan *plan, const char *path, VsProblemKind kind, const char *cause)
{
    VsLeftOut *file = g_new(VsLeftOut, 1);

    *file =
        (VsLeftOut){g_filename_display_basename(path), vs_problem_kind_name(kind), g_strdup(cause)};
    g_ptr_array_add(plan->left_out, file);
}

static void tally(VsExportPlan *plan, const VsFrame *frame, int change)
{
    plan->splits[frame->split] += change;
    if (frame->mask_path)
        plan->masks += change;
}

VsExportPlan *vs_export_plan_new(VsProjectSnapshot *snapshot)
{
    const VsDomainContent *content = &snapshot->domains[VS_SYNTHETIC];
    VsExportPlan *plan = g_new(VsExportPlan, 1);

    *plan = (VsExportPlan){.snapshot = vs_project_snapshot_ref(snapshot),
                           .frames = g_ptr_array_new(),
                           .left_out = g_ptr_array_new_with_free_func(free_left_out)};
    for (guint i = 0; i < content->frames->len; i++) {
        VsFrame *frame = content->frames->pdata[i];
        if (!frame->blank) {
            g_ptr_array_add(plan->frames, frame);
            tally(plan, frame, 1);
        }
    }
    for (guint i = 0; i < content->problems->len; i++) {
        const VsProblem *problem = content->problems->pdata[i];
        if (problem->kind != VS_PROBLEM_MISSING_MASK && problem->kind != VS_PROBLEM_BAD_MASK)
            leave_out(plan, problem->path, problem->kind, problem->cause);
    }
    return plan;
}

void vs_export_plan_drop(VsExportPlan *plan, VsFrame *frame, const char *path, VsProblemKind kind,
                         const char *cause)
{
    g_ptr_array_remove(plan->frames, frame);
    tally(plan, frame, -1);
    leave_out(plan, path, kind, cause);
}

void vs_export_plan_free(VsExportPlan *plan)
{
    vs_project_snapshot_unref(plan->snapshot);
    g_ptr_array_unref(plan->frames);
    g_ptr_array_unref(plan->left_out);
    g_free(plan);
}
