/* Fits buffers into one arena: largest first, each at the lowest offset that is free for its whole
 * life. Low offsets are reused most, and so tend to stay in cache. */
#include "engine/graph/schedule.h"

static int larger_first(gconstpointer left, gconstpointer right)
{
    const VsBuffer *a = left;
    const VsBuffer *b = right;

    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static gboolean live_together(const VsBuffer *a, const VsBuffer *b)
{
    return a->kept || b->kept || (a->first <= b->last && b->first <= a->last);
}

static void move_up(const VsSchedule *schedule, VsBuffer *buffer, gsize offset)
{
    const gsize seam = schedule->borrowed_bytes;

    buffer->offset = offset < seam && offset + buffer->bytes > seam ? seam : offset;
}

void vs_schedule_pack_arena(VsSchedule *schedule)
{
    const gboolean reuse = (schedule->graph->optimizations & VS_OPTIMIZE_MEMORY) != 0;
    const gsize floor = schedule->input_bytes + schedule->output_bytes;
    g_autoptr(GPtrArray) by_offset = g_ptr_array_new();

    schedule->arena_bytes = floor;
    g_ptr_array_sort_values(schedule->buffers, larger_first);
    for (guint i = 0; i < schedule->buffers->len; i++) {
        VsBuffer *buffer = schedule->buffers->pdata[i];
        guint position = 0;

        if (buffer->home || buffer->fixed)
            continue;
        move_up(schedule, buffer, floor);
        for (guint j = 0; j < by_offset->len; j++) {
            const VsBuffer *other = by_offset->pdata[j];

            if (other->offset >= buffer->offset + buffer->bytes)
                break;
            if (!reuse || live_together(buffer, other))
                move_up(schedule, buffer, MAX(buffer->offset, other->offset + other->bytes));
        }
        while (position < by_offset->len &&
               ((const VsBuffer *)by_offset->pdata[position])->offset < buffer->offset)
            position++;
        g_ptr_array_insert(by_offset, (int)position, buffer);
        schedule->arena_bytes = MAX(schedule->arena_bytes, buffer->offset + buffer->bytes);
    }
}
