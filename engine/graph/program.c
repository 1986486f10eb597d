#include "engine/graph/program.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/graph/schedule.h"

#include <glib/gi18n-lib.h>

struct VsProgram {
    VsStore *store;
    GPtrArray *plans;
    VsCommandList prelude, body;
    gboolean writes_state;
    guint64 prelude_version; /* of the store, when the prelude last ran */

    guint8 *borrowed, *arena; /* offsets run through the first, and on through the second */
    gsize borrowed_bytes, arena_bytes, input_bytes, output_bytes;
    guint8 *transfers;            /* the host's copy of the inputs, then the outputs */
    GHashTable *inputs, *outputs; /* name to an address in it */
};

static void clear_list(VsBackend *backend, VsCommandList *list)
{
    if (list->recording)
        backend->free_recording(backend, list->recording);
    g_array_unref(list->commands);
}

void vs_program_free(VsProgram *program)
{
    VsBackend *backend = program->store->backend;

    clear_list(backend, &program->prelude);
    clear_list(backend, &program->body);
    if (program->arena)
        backend->release(backend, program->arena, program->arena_bytes);
    g_hash_table_unref(program->inputs);
    g_hash_table_unref(program->outputs);
    g_ptr_array_unref(program->plans);
    g_free(program->transfers);
    g_free(program);
}

static guint8 *address_at(const VsProgram *program, gsize offset)
{
    return offset < program->borrowed_bytes || !program->arena
               ? program->borrowed + offset
               : program->arena + (offset - program->borrowed_bytes);
}

static guint8 *address_of(const VsProgram *program, const VsBuffer *buffer)
{
    return buffer->home ? (guint8 *)buffer->home->data : address_at(program, buffer->offset);
}

static VsOperand operand_of(const VsProgram *program, const VsStep *step)
{
    const VsPlace *place = &step->place;

    return (VsOperand){
        .data = address_of(program, place->buffer) +
                ((gsize)place->start * vs_type_size(step->value->type)),
        .shape = step->value->shape,
        .row_pitch = place->row_pitch,
        .image_pitch = place->image_pitch,
    };
}

static void emit(VsProgram *program, gboolean prelude, VsCommand command)
{
    g_array_append_val(prelude ? program->prelude.commands : program->body.commands, command);
}

static void emit_library_call(VsProgram *program, const VsStep *step, VsCommand command)
{
    command.kind = VS_COMMAND_PLAN;
    command.plan = step->plan;
    command.workspace = step->workspace ? address_of(program, step->workspace) : NULL;
    if (step->packed_filter) {
        const VsOperand filter = command.args.in[1];

        command.args.in[1].data = address_of(program, step->packed_filter);
        if (step->packs_filter) {
            emit(program, step->packed_filter->kept,
                 (VsCommand){.name = command.name,
                             .kind = VS_COMMAND_PACK,
                             .plan = step->plan,
                             .args = {.out = command.args.in[1], .in = {filter}}});
        }
    }
    emit(program, step->prelude, command);
}

static void emit_step(VsProgram *program, const VsSchedule *schedule, const VsStep *step)
{
    const VsValue *value = step->value;
    VsCommand command = {
        .name = value->op->name,
        .bf16 = value->type == VS_BF16,
        .args = {.out = operand_of(program, step),
                 .attributes = value->attributes,
                 .in_place = step->in_place},
    };

    for (int k = 0; k < VS_MAX_INPUTS; k++) {
        if (!value->inputs[k])
            continue;
        command.args.in[k] = operand_of(program, vs_step_of(schedule, value->inputs[k]));
        command.bf16 |= value->inputs[k]->type == VS_BF16;
    }
    if (value->op->kind == VS_OP_LIBRARY) {
        emit_library_call(program, step, command);
        return;
    }
    if ((value->op->flags & VS_OP_ACCUMULATES) && !step->in_place) {
        command.kernel = VS_KERNEL_copy;
        command.grid = vs_grid_elements(value);
        emit(program, step->prelude, command);
    }
    if (value->op->kind == VS_OP_COLLECTIVE) {
        command.kind = VS_COMMAND_AVERAGE;
    } else {
        command.kernel = value->op->kernel;
        command.grid = value->op->grid(value);
    }
    emit(program, step->prelude, command);
}

static void name_transfers(const VsProgram *program, const VsSchedule *schedule, GHashTable *values,
                           GHashTable *addresses)
{
    GHashTableIter each;
    gpointer name;
    gpointer value;

    g_hash_table_iter_init(&each, values);
    while (g_hash_table_iter_next(&each, &name, &value)) {
        g_hash_table_insert(addresses, g_strdup(name),
                            program->transfers + vs_step_of(schedule, value)->place.buffer->offset);
    }
}

static gboolean allocate(VsProgram *program, GError **error)
{
    VsBackend *backend = program->store->backend;

    if (!vs_memory_check(program->arena_bytes + vs_store_bytes_needed(program->store),
                         backend->available(backend), error))
        return FALSE;
    if (program->arena_bytes > 0 &&
        !(program->arena = backend->allocate(backend, program->arena_bytes, error)))
        return FALSE;
    if (!vs_store_allocate(program->store, error))
        return FALSE;
    program->transfers = g_try_malloc0(program->input_bytes + program->output_bytes + 1);
    return program->transfers ||
           vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory for the pictures"));
}

static VsProgram *compile(const VsGraph *graph, const VsProgram *lender, GError **error)
{
    g_autoptr(VsSchedule) schedule =
        vs_schedule_new(graph, lender ? lender->arena_bytes : 0, error);

    if (!schedule)
        return NULL;

    VsProgram *program = g_new(VsProgram, 1);

    *program = (VsProgram){
        .store = graph->store,
        .plans = g_ptr_array_ref(schedule->plans),
        .prelude = {g_array_new(FALSE, FALSE, sizeof(VsCommand)), NULL},
        .body = {g_array_new(FALSE, FALSE, sizeof(VsCommand)), NULL},
        .writes_state = schedule->writes_state,
        .borrowed = lender ? lender->arena : NULL,
        .borrowed_bytes = schedule->borrowed_bytes,
        .arena_bytes = schedule->arena_bytes - MIN(schedule->borrowed_bytes, schedule->arena_bytes),
        .input_bytes = schedule->input_bytes,
        .output_bytes = schedule->output_bytes,
        .inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .outputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    if (!allocate(program, error)) {
        vs_program_free(program);
        return NULL;
    }
    name_transfers(program, schedule, graph->inputs, program->inputs);
    name_transfers(program, schedule, graph->outputs, program->outputs);
    for (guint i = 0; i < schedule->count; i++) {
        const VsStep *step = &schedule->steps[i];
        const VsOpKind kind = step->value->op->kind;

        if (step->needed && kind != VS_OP_VIEW && kind != VS_OP_LEAF)
            emit_step(program, schedule, step);
    }
    return program;
}

VsProgram *vs_program_compile(const VsGraph *graph, GError **error)
{
    return compile(graph, NULL, error);
}

VsProgram *vs_program_compile_within(const VsGraph *graph, const VsProgram *lender, GError **error)
{
    g_assert(lender->writes_state);
    return compile(graph, lender, error);
}

void *vs_program_input(VsProgram *program, const char *name)
{
    return g_hash_table_lookup(program->inputs, name);
}

const float *vs_program_output(const VsProgram *program, const char *name)
{
    return g_hash_table_lookup(program->outputs, name);
}

gboolean vs_program_start(VsProgram *program, GError **error)
{
    VsStore *store = program->store;
    VsBackend *backend = store->backend;

    if (program->prelude_version != store->version &&
        !backend->run(backend, &program->prelude, error))
        return FALSE;
    program->prelude_version = store->version;
    if (program->writes_state)
        store->version++;
    return backend->upload(backend, address_at(program, 0), program->transfers,
                           program->input_bytes, error) &&
           backend->run(backend, &program->body, error);
}

gboolean vs_program_finish(VsProgram *program, GError **error)
{
    VsBackend *backend = program->store->backend;

    return backend->download(backend, program->transfers + program->input_bytes,
                             address_at(program, 0) + program->input_bytes, program->output_bytes,
                             error);
}

gboolean vs_program_run(VsProgram *program, GError **error)
{
    return vs_program_start(program, error) && vs_program_finish(program, error);
}

gsize vs_program_arena_bytes(const VsProgram *program)
{
    return program->arena_bytes;
}

gsize vs_program_bytes_needed(const VsGraph *graph)
{
    g_autoptr(VsSchedule) schedule = vs_schedule_new(graph, 0, NULL);

    return schedule ? schedule->arena_bytes + vs_store_bytes_needed(graph->store) : 0;
}
