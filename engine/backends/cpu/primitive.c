#include "engine/backends/cpu/primitive.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <oneapi/dnnl/dnnl_debug.h>

gboolean vs_dnnl_check(dnnl_status_t status, GError **error)
{
    if (status == dnnl_success)
        return TRUE;
    if (status == dnnl_out_of_memory)
        return vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory for oneDNN"));
    return vs_fail(error, VS_ERROR_DEVICE, _("oneDNN failed: %s"), dnnl_status2str(status));
}

VsDnnlAttributes *vs_dnnl_attributes(gboolean add)
{
    dnnl_primitive_attr_t attributes = NULL;
    dnnl_post_ops_t after = NULL;

    dnnl_primitive_attr_create(&attributes);
    dnnl_primitive_attr_set_scratchpad_mode(attributes, dnnl_scratchpad_mode_user);
    if (add) {
        dnnl_post_ops_create(&after);
        dnnl_post_ops_append_sum(after, 1.0F, 0, dnnl_data_type_undef);
        dnnl_primitive_attr_set_post_ops(attributes, after);
        dnnl_post_ops_destroy(after);
    }
    return attributes;
}

const VsDnnlLayout *vs_primitive_layout(const VsPrimitive *primitive, int argument)
{
    return dnnl_primitive_desc_query_md(primitive->description, dnnl_query_exec_arg_md, argument);
}

static gboolean add_argument(VsPrimitive *primitive, const VsCpu *cpu, int number, GError **error)
{
    dnnl_exec_arg_t *argument = &primitive->arguments[primitive->count++];

    argument->arg = number;
    return vs_dnnl_check(dnnl_memory_create(&argument->memory,
                                            vs_primitive_layout(primitive, number), cpu->engine,
                                            DNNL_MEMORY_NONE),
                         error);
}

gboolean vs_primitive_init(VsPrimitive *primitive, const VsCpu *cpu, dnnl_status_t created,
                           const int *arguments, GError **error)
{
    if (!vs_dnnl_check(created, error) ||
        !vs_dnnl_check(dnnl_primitive_create(&primitive->primitive, primitive->description), error))
        return FALSE;
    primitive->stream = cpu->stream;
    for (; *arguments; arguments++) {
        if (!add_argument(primitive, cpu, *arguments, error))
            return FALSE;
    }
    primitive->scratch_bytes =
        dnnl_memory_desc_get_size(vs_primitive_layout(primitive, DNNL_ARG_SCRATCHPAD));
    return add_argument(primitive, cpu, DNNL_ARG_SCRATCHPAD, error);
}

gboolean vs_primitive_init_reorder(VsPrimitive *primitive, const VsCpu *cpu,
                                   const VsDnnlLayout *from, const VsDnnlLayout *to, GError **error)
{
    const dnnl_status_t created = dnnl_reorder_primitive_desc_create(
        &primitive->description, from, cpu->engine, to, cpu->engine, NULL);

    return vs_primitive_init(primitive, cpu, created, (const int[]){DNNL_ARG_FROM, DNNL_ARG_TO, 0},
                             error);
}

static VsDnnlLayout *matrices(int batch, gint64 pitch, int rows, int columns, gboolean transposed)
{
    const dnnl_dims_t dims = {batch, rows, columns};
    const dnnl_dims_t strides = {pitch, transposed ? 1 : columns, transposed ? rows : 1};
    dnnl_memory_desc_t layout = NULL;

    dnnl_memory_desc_create_with_strides(&layout, 3, dims, dnnl_f32, strides);
    return layout;
}

gboolean vs_primitive_init_product(VsPrimitive *primitive, const VsCpu *cpu,
                                   const VsProduct *product, const gint64 pitches[3], gboolean add,
                                   GError **error)
{
    g_autoptr(VsDnnlLayout) left = matrices(product->batch, pitches[0], product->rows,
                                            product->depth, product->transposed_left);
    g_autoptr(VsDnnlLayout) right = matrices(product->batch, pitches[1], product->depth,
                                             product->columns, product->transposed_right);
    g_autoptr(VsDnnlLayout) result =
        matrices(product->batch, pitches[2], product->rows, product->columns, FALSE);
    g_autoptr(VsDnnlAttributes) attributes = vs_dnnl_attributes(add);
    const dnnl_status_t created = dnnl_matmul_primitive_desc_create(
        &primitive->description, cpu->engine, left, right, NULL, result, attributes);

    return vs_primitive_init(primitive, cpu, created,
                             (const int[]){DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST, 0}, error);
}

void vs_primitive_clear(VsPrimitive *primitive)
{
    for (int i = 0; i < primitive->count; i++)
        dnnl_memory_destroy(primitive->arguments[i].memory);
    dnnl_primitive_destroy(primitive->primitive);
    dnnl_primitive_desc_destroy(primitive->description);
}

dnnl_status_t vs_primitive_run(const VsPrimitive *primitive, void *const *data, void *scratch)
{
    const int given = primitive->count - 1;

    for (int i = 0; i < given; i++)
        dnnl_memory_set_data_handle(primitive->arguments[i].memory, data[i]);
    dnnl_memory_set_data_handle(primitive->arguments[given].memory, scratch);
    return dnnl_primitive_execute(primitive->primitive, primitive->stream,
                                  primitive->scratch_bytes ? given + 1 : given,
                                  primitive->arguments);
}
