/* The compiler's working notes on a graph, which its passes fill in turn. Time is a value's index.
 */
#pragma once

#include "engine/ops/op.h"

enum { VS_ARENA_ALIGNMENT = 256 };

typedef struct {
    gsize bytes;
    guint first, last;   /* the times between which it holds something */
    gboolean kept;       /* lasts from run to run, and is never written over */
    gboolean fixed;      /* an input or output, whose offset is already set */
    gsize offset;        /* in the arena */
    const VsBlock *home; /* or else the block that it is */
} VsBuffer;

typedef struct {
    VsBuffer *buffer;
    gint64 start; /* all in elements */
    gint64 row_pitch, image_pitch;
} VsPlace;

typedef struct {
    const VsValue *value;

    gboolean needed;
    gboolean prelude;       /* computed only when the store has changed */
    guint last_read;        /* also through views */
    gboolean read_packed;   /* some reader cannot work inside a halo */
    const VsValue *padding; /* a reader that would put a halo around it */
    VsPlan *plan;

    VsPlace place;
    gboolean in_place;
    VsBuffer *workspace;
    VsBuffer *packed_filter;
    gboolean packs_filter; /* it is the first to read that */
} VsStep;

typedef struct {
    const VsGraph *graph;
    VsStep *steps; /* one for each value */
    guint count;
    gboolean writes_state;
    GPtrArray *plans;
    GPtrArray *buffers;
    /* The arena starts with all inputs, then all outputs, so that each crosses in one copy. */
    gsize input_bytes, output_bytes, arena_bytes;
    gsize borrowed_bytes; /* the arena's first part, which is another's. No buffer lies in both */
} VsSchedule;

/* Finds what is needed and until when, has the back end plan its library calls, and then runs the
 * two passes below. With `bytes_on_loan`, nothing is kept from run to run. */
VsSchedule *vs_schedule_new(const VsGraph *graph, gsize bytes_on_loan, GError **error);
void vs_schedule_free(VsSchedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSchedule, vs_schedule_free)

/* Gives each value a place in a buffer. */
void vs_schedule_place_values(VsSchedule *schedule);
/* Gives each buffer an offset in the arena. */
void vs_schedule_pack_arena(VsSchedule *schedule);

static inline VsStep *vs_step_of(const VsSchedule *schedule, const VsValue *value)
{
    return &schedule->steps[value->index];
}

static inline gsize vs_type_size(VsType type)
{
    return type == VS_BF16 ? sizeof(guint16) : sizeof(float);
}
