/* Convolution by cuDNN. Our filters already lie as it wants them. In bf16 it takes no f32 operand,
 * so a filter is rounded first and its gradient widened afterwards. */
#include "engine/backends/cuda/cudnn-plan.h"
#include "engine/backends/cuda/gpu.h"

typedef struct {
    VsGpuPlan base;
    VsCudnnPlan cudnn;
    gboolean bf16;
    gboolean has_run;
    gsize gradient_bytes; /* at the start of the workspace */
} ConvolutionPlan;

static void plan_free(VsPlan *base)
{
    vs_descriptors_clear(&((ConvolutionPlan *)base)->cudnn.descriptors);
    g_clear_pointer(&base->packing, g_bytes_unref);
    g_free(base);
}

static gboolean convert(VsGpu *gpu, VsKernel kernel, VsOperand out, void *from, GError **error)
{
    VsKernelArgs args = {.out = out, .in = {out}};

    args.in[0].data = from;
    return vs_gpu_launch(gpu, kernel, TRUE, vs_elements_of(out.shape), &args, error);
}

gboolean vs_gpu_pack(VsGpu *gpu, const VsCommand *command, GError **error)
{
    return convert(gpu, VS_KERNEL_narrow, command->args.out, command->args.in[0].data, error);
}

/* Folding a single column leaves only the bias to add. */
static gboolean add_bias(VsGpu *gpu, const VsCommand *command, gboolean bf16, GError **error)
{
    const VsOperand out = command->args.out;
    const VsKernelArgs args = {
        .out = out, .in = {out, command->args.in[2]}, .attributes = {.size = 1}};

    return vs_gpu_launch(gpu, VS_KERNEL_fold_columns, bf16, vs_pixels_of(out.shape), &args, error);
}

static gboolean execute(VsGpu *gpu, ConvolutionPlan *plan, void *const tensors[3], void *workspace,
                        GError **error)
{
    static const gint64 names[] = {VS_CUDNN_INPUT, VS_CUDNN_FILTER, VS_CUDNN_OUTPUT};
    g_auto(VsDescriptors) made = vs_descriptors_new();
    cudnnBackendDescriptor_t pack =
        vs_describe(&made, CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR,
                    VS_FIELDS(VS_FIELD(VARIANT_PACK_DATA_POINTERS, VOID_PTR, 3, tensors),
                              VS_FIELD(VARIANT_PACK_UNIQUE_IDS, INT64, 3, names),
                              VS_FIELD(VARIANT_PACK_WORKSPACE, VOID_PTR, 1, &workspace)));

    if (!pack) {
        g_propagate_error(error, g_steal_pointer(&made.error));
        return FALSE;
    }
    for (;;) {
        const cudnnStatus_t status = cudnnBackendExecute(gpu->cudnn, plan->cudnn.plan, pack);

        /* Some engines refuse a layer only now. The first run is never one that is captured. */
        if (plan->has_run || CUDNN_STATUS_CATEGORY(status) != CUDNN_STATUS_NOT_SUPPORTED) {
            plan->has_run = TRUE;
            return vs_cudnn_check(status, "cudnnBackendExecute", error);
        }
        if (!vs_cudnn_plan_next(&plan->cudnn,
                                (gint64)(plan->base.plan.workspace_bytes - plan->gradient_bytes),
                                error))
            return FALSE;
    }
}

static gboolean run(VsGpu *gpu, const VsCommand *command, GError **error)
{
    ConvolutionPlan *plan = (ConvolutionPlan *)command->plan;
    const VsKernelArgs *args = &command->args;
    void *result = plan->gradient_bytes ? command->workspace : args->out.data;
    void *workspace =
        plan->cudnn.workspace_bytes ? (char *)command->workspace + plan->gradient_bytes : NULL;
    void *const tensors[][3] = {
        [VS_CONVOLVE_FORWARD] = {args->in[0].data, args->in[1].data, result},
        [VS_CONVOLVE_INPUT] = {result, args->in[1].data, args->in[0].data},
        [VS_CONVOLVE_FILTER] = {args->in[1].data, result, args->in[0].data},
    };

    if (!execute(gpu, plan, tensors[plan->cudnn.direction], workspace, error))
        return FALSE;
    if (plan->gradient_bytes)
        return convert(gpu, VS_KERNEL_widen, args->out, result, error);
    return !args->in[2].data || add_bias(gpu, command, plan->bf16, error);
}

VsPlan *vs_gpu_plan_convolution(VsBackend *backend, const VsConvolution *convolution,
                                VsDirection direction, G_GNUC_UNUSED gboolean plain, GError **error)
{
    static const char packing[] = "bf16";
    const VsGpu *gpu = (VsGpu *)backend;
    const gsize rounded_bytes =
        vs_round_up(vs_shape_count(convolution->filter) * sizeof(guint16), 256);

    if (!vs_gpu_alive(gpu, error))
        return NULL;

    ConvolutionPlan *plan = g_new(ConvolutionPlan, 1);

    *plan = (ConvolutionPlan){.base = {.plan = {.free = plan_free}, .run = run},
                              .bf16 = convolution->type == VS_BF16};
    if (!vs_cudnn_plan(&plan->cudnn, (VsCudnnTarget){.handle = gpu->cudnn}, convolution, direction,
                       error)) {
        plan_free(&plan->base.plan);
        return NULL;
    }
    if (plan->bf16 && direction == VS_CONVOLVE_FILTER) {
        plan->gradient_bytes = rounded_bytes;
    } else if (plan->bf16) {
        plan->base.plan.packed_bytes = rounded_bytes;
        plan->base.plan.packing = g_bytes_new_static(packing, sizeof packing);
    }
    plan->base.plan.workspace_bytes = plan->gradient_bytes + (gsize)plan->cudnn.workspace_bytes;
    return &plan->base.plan;
}
