#include "engine/graph/schedule.h"

static void plan_free(gpointer data)
{
    VsPlan *plan = data;

    plan->free(plan);
}

void vs_schedule_free(VsSchedule *schedule)
{
    g_ptr_array_unref(schedule->buffers);
    g_ptr_array_unref(schedule->plans);
    g_free(schedule->steps);
    g_free(schedule);
}

static void note_reads(VsSchedule *schedule, const VsStep *reader)
{
    const VsValue *value = reader->value;
    const VsOp *op = value->op;
    const guint until = op->kind == VS_OP_VIEW ? reader->last_read : value->index;

    for (int k = 0; k < VS_MAX_INPUTS; k++) {
        if (!value->inputs[k])
            continue;

        VsStep *input = vs_step_of(schedule, value->inputs[k]);

        input->needed = TRUE;
        input->last_read = MAX(input->last_read, until);
        input->read_packed |= op->kind != VS_OP_KERNEL || (op->flags & VS_OP_PACKED);
        if (op->flags & VS_OP_ADDS_HALO)
            input->padding = value;
    }
}

static void find_needed(VsSchedule *schedule)
{
    GHashTableIter outputs;
    gpointer output;

    g_hash_table_iter_init(&outputs, schedule->graph->outputs);
    while (g_hash_table_iter_next(&outputs, NULL, &output))
        vs_step_of(schedule, output)->needed = TRUE;

    for (guint i = schedule->count; i-- > 0;) {
        VsStep *step = &schedule->steps[i];

        step->value = schedule->graph->values->pdata[i];
        step->last_read = MAX(step->last_read, i);
        step->needed |= step->value->op->state_written > 0 || step->value->op == &vs_op_input;
        schedule->writes_state |= step->value->op->state_written > 0;
        if (step->needed)
            note_reads(schedule, step);
    }
}

static gboolean same_call(const VsValue *a, const VsValue *b)
{
    for (int k = 0; k < VS_MAX_INPUTS; k++) {
        const VsValue *left = a->inputs[k];
        const VsValue *right = b->inputs[k];

        if (left != right && !(left && right && left->type == right->type &&
                               vs_shape_equal(left->shape, right->shape)))
            return FALSE;
    }
    return a->op == b->op && vs_attributes_equal(&a->attributes, &b->attributes);
}

static gboolean plan_call(VsSchedule *schedule, VsStep *step, GError **error)
{
    for (const VsStep *earlier = schedule->steps; earlier < step; earlier++) {
        if (earlier->plan && same_call(earlier->value, step->value)) {
            step->plan = earlier->plan;
            return TRUE;
        }
    }
    step->plan = step->value->op->plan(step->value, schedule->graph->store->backend, error);
    if (step->plan)
        g_ptr_array_add(schedule->plans, step->plan);
    return step->plan != NULL;
}

VsSchedule *vs_schedule_new(const VsGraph *graph, gsize bytes_on_loan, GError **error)
{
    VsSchedule *schedule = g_new(VsSchedule, 1);

    *schedule = (VsSchedule){
        .graph = graph,
        .steps = g_new0(VsStep, graph->values->len),
        .count = graph->values->len,
        .plans = g_ptr_array_new_with_free_func(plan_free),
        .buffers = g_ptr_array_new_with_free_func(g_free),
    };
    find_needed(schedule);
    for (guint i = 0; i < schedule->count; i++) {
        VsStep *step = &schedule->steps[i];

        step->prelude = step->value->constant && !schedule->writes_state && bytes_on_loan == 0;
        if (step->needed && step->value->op->plan && !plan_call(schedule, step, error)) {
            vs_schedule_free(schedule);
            return NULL;
        }
    }
    vs_schedule_place_values(schedule);
    if (schedule->input_bytes + schedule->output_bytes <= bytes_on_loan)
        schedule->borrowed_bytes = bytes_on_loan;
    vs_schedule_pack_arena(schedule);
    return schedule;
}
