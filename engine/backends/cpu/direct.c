/* Convolution by oneDNN. Pictures stay NHWC, and filters go in whatever layout it prefers. */
#include "engine/backends/cpu/primitive.h"

typedef struct {
    VsCpuPlan base;
    VsPrimitive convolution;
    VsPrimitive reorder; /* packs a filter, or unpacks its gradient */
    gsize scratch_offset;
} DirectPlan;

static void plan_free(VsPlan *base)
{
    DirectPlan *plan = (DirectPlan *)base;

    vs_primitive_clear(&plan->convolution);
    vs_primitive_clear(&plan->reorder);
    g_clear_pointer(&base->packing, g_bytes_unref);
    g_free(plan);
}

static dnnl_status_t pack(const VsCommand *command)
{
    return vs_primitive_run(&((DirectPlan *)command->plan)->reorder,
                            (void *[]){command->args.in[0].data, command->args.out.data}, NULL);
}

static dnnl_status_t run_with_filter(const VsCommand *command)
{
    const VsKernelArgs *args = &command->args;

    return vs_primitive_run(
        &((DirectPlan *)command->plan)->convolution,
        (void *[]){args->in[0].data, args->in[1].data, args->out.data, args->in[2].data},
        command->workspace);
}

static dnnl_status_t run_for_filter(const VsCommand *command)
{
    const DirectPlan *plan = (DirectPlan *)command->plan;
    const VsKernelArgs *args = &command->args;
    char *packed = command->workspace;
    const dnnl_status_t status =
        vs_primitive_run(&plan->convolution, (void *[]){args->in[0].data, args->in[1].data, packed},
                         packed + plan->scratch_offset);

    if (status != dnnl_success)
        return status;
    return vs_primitive_run(&plan->reorder, (void *[]){packed, args->out.data}, NULL);
}

static VsDnnlLayout *layout_of(VsShape shape, dnnl_data_type_t type, dnnl_format_tag_t order)
{
    const dnnl_dims_t dims = {shape.n, shape.c, shape.h, shape.w};
    dnnl_memory_desc_t layout = NULL;

    dnnl_memory_desc_create_with_tag(&layout, order == dnnl_x ? 1 : 4, dims, type, order);
    return layout;
}

static dnnl_status_t describe(dnnl_primitive_desc_t *description, const VsCpu *cpu,
                              const VsConvolution *of, VsDirection direction,
                              const_dnnl_primitive_desc_t forward)
{
    const dnnl_data_type_t type = of->type == VS_BF16 ? dnnl_bf16 : dnnl_f32;
    const dnnl_dims_t strides = {of->stride, of->stride};
    const dnnl_dims_t pads = {of->pad_y, of->pad_x};
    g_autoptr(VsDnnlAttributes) attributes = vs_dnnl_attributes(FALSE);
    g_autoptr(VsDnnlLayout) input = layout_of(of->input, type, dnnl_nhwc);
    g_autoptr(VsDnnlLayout) output = layout_of(of->output, type, dnnl_nhwc);
    g_autoptr(VsDnnlLayout) filter = layout_of(
        of->filter, direction == VS_CONVOLVE_FILTER ? dnnl_f32 : type, dnnl_format_tag_any);
    g_autoptr(VsDnnlLayout) bias = of->bias ? layout_of(of->filter, dnnl_f32, dnnl_x) : NULL;

    switch (direction) {
    case VS_CONVOLVE_FORWARD:
        return dnnl_convolution_forward_primitive_desc_create(
            description, cpu->engine, dnnl_forward_training, dnnl_convolution_direct, input, filter,
            bias, output, strides, NULL, pads, pads, attributes);
    case VS_CONVOLVE_INPUT:
        return dnnl_convolution_backward_data_primitive_desc_create(
            description, cpu->engine, dnnl_convolution_direct, input, filter, output, strides, NULL,
            pads, pads, forward, attributes);
    default:
        return dnnl_convolution_backward_weights_primitive_desc_create(
            description, cpu->engine, dnnl_convolution_direct, input, filter, NULL, output, strides,
            NULL, pads, pads, forward, attributes);
    }
}

static gboolean init_convolution(DirectPlan *plan, const VsCpu *cpu, const VsConvolution *of,
                                 VsDirection direction, GError **error)
{
    const int arguments[][VS_PRIMITIVE_MAX_ARGUMENTS] = {
        [VS_CONVOLVE_FORWARD] = {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST,
                                 of->bias ? DNNL_ARG_BIAS : 0},
        [VS_CONVOLVE_INPUT] = {DNNL_ARG_DIFF_DST, DNNL_ARG_WEIGHTS, DNNL_ARG_DIFF_SRC},
        [VS_CONVOLVE_FILTER] = {DNNL_ARG_DIFF_DST, DNNL_ARG_SRC, DNNL_ARG_DIFF_WEIGHTS},
    };
    dnnl_primitive_desc_t forward = NULL;
    dnnl_status_t status = dnnl_success;

    if (direction != VS_CONVOLVE_FORWARD)
        status = describe(&forward, cpu, of, VS_CONVOLVE_FORWARD, NULL);
    if (status == dnnl_success)
        status = describe(&plan->convolution.description, cpu, of, direction, forward);
    dnnl_primitive_desc_destroy(forward);
    return vs_primitive_init(&plan->convolution, cpu, status, arguments[direction], error);
}

static GBytes *identify(const VsDnnlLayout *layout)
{
    size_t size = 0;

    dnnl_memory_desc_get_blob(NULL, &size, layout);

    guint8 *blob = g_malloc0(size);

    dnnl_memory_desc_get_blob(blob, &size, layout);
    return g_bytes_new_take(blob, size);
}

static gboolean init_filter(DirectPlan *plan, const VsCpu *cpu, const VsConvolution *of,
                            VsDirection direction, GError **error)
{
    const gboolean is_result = direction == VS_CONVOLVE_FILTER;
    g_autoptr(VsDnnlLayout) plain = layout_of(of->filter, dnnl_f32, dnnl_ohwi);
    const VsDnnlLayout *packed = vs_primitive_layout(
        &plan->convolution, is_result ? DNNL_ARG_DIFF_WEIGHTS : DNNL_ARG_WEIGHTS);
    const gsize packed_bytes = dnnl_memory_desc_get_size(packed);

    if (is_result) {
        plan->scratch_offset = (packed_bytes + 255) / 256 * 256;
        plan->base.run = run_for_filter;
    } else {
        plan->base.plan.packed_bytes = packed_bytes;
        plan->base.plan.packing = identify(packed);
        plan->base.run = run_with_filter;
        plan->base.pack = pack;
    }
    plan->base.plan.workspace_bytes = plan->scratch_offset + plan->convolution.scratch_bytes;
    return vs_primitive_init_reorder(&plan->reorder, cpu, is_result ? packed : plain,
                                     is_result ? plain : packed, error);
}

VsPlan *vs_cpu_plan_direct(VsCpu *cpu, const VsConvolution *convolution, VsDirection direction,
                           GError **error)
{
    DirectPlan *plan = g_new0(DirectPlan, 1);

    plan->base.plan.free = plan_free;
    if (init_convolution(plan, cpu, convolution, direction, error) &&
        init_filter(plan, cpu, convolution, direction, error))
        return &plan->base.plan;
    plan_free(&plan->base.plan);
    return NULL;
}
