/* Decides which values share a buffer: views, work in place, and tensors inside their own padding.
 */
#include "engine/graph/schedule.h"

static VsBuffer *new_buffer(VsSchedule *schedule, gsize bytes, guint time)
{
    VsBuffer *buffer = g_new(VsBuffer, 1);

    *buffer =
        (VsBuffer){.bytes = vs_round_up(bytes, VS_ARENA_ALIGNMENT), .first = time, .last = time};
    g_ptr_array_add(schedule->buffers, buffer);
    return buffer;
}

static VsPlace packed_place(VsBuffer *buffer, gint64 start, VsShape shape)
{
    const gint64 row = (gint64)shape.w * shape.c;

    return (VsPlace){buffer, start, row, row * shape.h};
}

static VsPlace new_place(VsSchedule *schedule, const VsValue *value, guint time)
{
    const gsize bytes = vs_shape_count(value->shape) * vs_type_size(value->type);

    return packed_place(new_buffer(schedule, bytes, time), 0, value->shape);
}

/* Where a tensor lies inside the padded one that `halo_op` makes or takes. */
static VsPlace inside(VsPlace padded, const VsValue *halo_op)
{
    padded.start += halo_op->attributes.size * (padded.row_pitch + halo_op->shape.c);
    return padded;
}

static gboolean may_lie_in_halo(const VsSchedule *schedule, const VsStep *step)
{
    const VsOp *op = step->value->op;

    return (schedule->graph->optimizations & VS_OPTIMIZE_HALOS) && !step->read_packed &&
           op->kind == VS_OP_KERNEL && !(op->flags & VS_OP_PACKED) && !step->prelude;
}

/* Whether the first input's buffer holds nothing that is read later, or through another input. */
static gboolean first_input_is_spent(const VsSchedule *schedule, const VsValue *value)
{
    const VsBuffer *buffer = vs_step_of(schedule, value->inputs[0])->place.buffer;

    for (int k = 1; k < VS_MAX_INPUTS; k++) {
        if (value->inputs[k] && vs_step_of(schedule, value->inputs[k])->place.buffer == buffer)
            return FALSE;
    }
    return !buffer->kept && buffer->last == value->index;
}

static gboolean place_over_input(VsSchedule *schedule, VsStep *step)
{
    const VsValue *value = step->value;
    const guint flags = value->op->flags;

    if (!value->inputs[0] || !first_input_is_spent(schedule, value))
        return FALSE;

    const VsPlace input = vs_step_of(schedule, value->inputs[0])->place;
    const gboolean packed = input.row_pitch == (gint64)value->shape.w * value->shape.c;

    if ((flags & VS_OP_REMOVES_HALO) && may_lie_in_halo(schedule, step))
        step->place = inside(input, value);
    else if ((flags & (VS_OP_OVERWRITES | VS_OP_ACCUMULATES)) &&
             (schedule->graph->optimizations & VS_OPTIMIZE_MEMORY) &&
             (packed || may_lie_in_halo(schedule, step)))
        step->place = input;
    step->in_place = step->place.buffer != NULL;
    return step->in_place;
}

static void place_result(VsSchedule *schedule, VsStep *step)
{
    const VsValue *value = step->value;

    if (step->padding && may_lie_in_halo(schedule, step)) {
        VsStep *padded = vs_step_of(schedule, step->padding);

        padded->place = new_place(schedule, padded->value, value->index);
        padded->place.buffer->last = padded->last_read;
        padded->in_place = TRUE;
        step->place = inside(padded->place, padded->value);
    } else if (!place_over_input(schedule, step)) {
        step->place = new_place(schedule, value, value->index);
        step->place.buffer->kept = step->prelude;
    }
}

static void place_value(VsSchedule *schedule, VsStep *step)
{
    const VsValue *value = step->value;

    if (value->block) {
        step->place = packed_place(new_buffer(schedule, 0, value->index), value->attributes.offset,
                                   value->shape);
        step->place.buffer->home = value->block;
        step->place.buffer->kept = TRUE;
    } else if (value->op->kind == VS_OP_VIEW) {
        const VsPlace whole = vs_step_of(schedule, value->inputs[0])->place;

        step->place =
            packed_place(whole.buffer, whole.start + value->attributes.offset, value->shape);
    } else {
        place_result(schedule, step);
    }
}

static void place_packed_filter(VsSchedule *schedule, VsStep *step)
{
    const VsValue *filter = step->value->inputs[1];

    for (const VsStep *earlier = schedule->steps; earlier < step; earlier++) {
        if (earlier->plan && earlier->packs_filter && earlier->value->inputs[1] == filter &&
            g_bytes_equal(earlier->plan->packing, step->plan->packing))
            step->packed_filter = earlier->packed_filter;
    }
    if (!step->packed_filter) {
        step->packed_filter = new_buffer(schedule, step->plan->packed_bytes, step->value->index);
        step->packed_filter->kept = vs_step_of(schedule, filter)->prelude;
        step->packs_filter = TRUE;
    }
    step->packed_filter->last = step->value->index;
}

/* Lays the values of a table side by side from `start`, and returns their size. */
static gsize place_transfers(VsSchedule *schedule, GHashTable *values, gsize start)
{
    GHashTableIter each;
    gpointer value;
    gsize end = start;

    g_hash_table_iter_init(&each, values);
    while (g_hash_table_iter_next(&each, NULL, &value)) {
        const VsPlace place = new_place(schedule, value, 0);

        place.buffer->kept = place.buffer->fixed = TRUE;
        place.buffer->offset = end;
        end += place.buffer->bytes;
        vs_step_of(schedule, value)->place = place;
    }
    return end - start;
}

void vs_schedule_place_values(VsSchedule *schedule)
{
    schedule->input_bytes = place_transfers(schedule, schedule->graph->inputs, 0);
    schedule->output_bytes =
        place_transfers(schedule, schedule->graph->outputs, schedule->input_bytes);

    for (guint i = 0; i < schedule->count; i++) {
        VsStep *step = &schedule->steps[i];

        if (!step->needed)
            continue;
        if (!step->place.buffer)
            place_value(schedule, step);
        step->place.buffer->last = MAX(step->place.buffer->last, step->last_read);
        if (step->plan && step->plan->workspace_bytes)
            step->workspace = new_buffer(schedule, step->plan->workspace_bytes, i);
        if (step->plan && step->plan->packed_bytes)
            place_packed_filter(schedule, step);
    }
}
