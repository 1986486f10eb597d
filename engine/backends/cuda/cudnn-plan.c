#include "engine/backends/cuda/cudnn-plan.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

enum { MAX_CANDIDATES = 32, ALIGNMENT = 16 };
/* Some engines would take gigabytes. Any may have this much, or what its tensors take. */
enum { WORKSPACE_ALLOWANCE = 128 << 20 };

#define NOTE(name) (1U << CUDNN_NUMERICAL_NOTE_##name)

static const struct {
    cudnnBackendDescriptorType_t type;
    cudnnBackendAttributeName_t input, filter, output, convolution, alpha, beta;
} operations[] = {
#define OPERATION(type, part, x, w, y)                                                             \
    {CUDNN_BACKEND_OPERATION_CONVOLUTION_##type##_DESCRIPTOR,                                      \
     CUDNN_ATTR_OPERATION_CONVOLUTION_##part##_##x,                                                \
     CUDNN_ATTR_OPERATION_CONVOLUTION_##part##_##w,                                                \
     CUDNN_ATTR_OPERATION_CONVOLUTION_##part##_##y,                                                \
     CUDNN_ATTR_OPERATION_CONVOLUTION_##part##_CONV_DESC,                                          \
     CUDNN_ATTR_OPERATION_CONVOLUTION_##part##_ALPHA,                                              \
     CUDNN_ATTR_OPERATION_CONVOLUTION_##part##_BETA}
    [VS_CONVOLVE_FORWARD] = OPERATION(FORWARD, FORWARD, X, W, Y),
    [VS_CONVOLVE_INPUT] = OPERATION(BACKWARD_DATA, BWD_DATA, DX, W, DY),
    [VS_CONVOLVE_FILTER] = OPERATION(BACKWARD_FILTER, BWD_FILTER, X, DW, DY),
};

/* cuDNN always lists N, C, H, W; only the strides say that channels lie last. */
static cudnnBackendDescriptor_t describe_tensor(VsDescriptors *made, VsShape shape, VsType type,
                                                gint64 name)
{
    const gint64 dims[] = {shape.n, shape.c, shape.h, shape.w};
    const gint64 strides[] = {dims[1] * dims[2] * dims[3], 1, dims[1] * dims[3], dims[1]};
    const gint64 alignment = ALIGNMENT;
    const cudnnDataType_t data = type == VS_BF16 ? CUDNN_DATA_BFLOAT16 : CUDNN_DATA_FLOAT;

    return vs_describe(made, CUDNN_BACKEND_TENSOR_DESCRIPTOR,
                       VS_FIELDS(VS_FIELD(TENSOR_DATA_TYPE, DATA_TYPE, 1, &data),
                                 VS_FIELD(TENSOR_DIMENSIONS, INT64, 4, dims),
                                 VS_FIELD(TENSOR_STRIDES, INT64, 4, strides),
                                 VS_FIELD(TENSOR_UNIQUE_ID, INT64, 1, &name),
                                 VS_FIELD(TENSOR_BYTE_ALIGNMENT, INT64, 1, &alignment)));
}

static cudnnBackendDescriptor_t describe_window(VsDescriptors *made, const VsConvolution *of)
{
    const gint64 axes = 2;
    const gint64 pads[] = {of->pad_y, of->pad_x};
    const gint64 strides[] = {of->stride, of->stride};
    const gint64 dilations[] = {1, 1};
    const cudnnDataType_t sums = CUDNN_DATA_FLOAT;
    const cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;

    return vs_describe(made, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR,
                       VS_FIELDS(VS_FIELD(CONVOLUTION_COMP_TYPE, DATA_TYPE, 1, &sums),
                                 VS_FIELD(CONVOLUTION_CONV_MODE, CONVOLUTION_MODE, 1, &mode),
                                 VS_FIELD(CONVOLUTION_SPATIAL_DIMS, INT64, 1, &axes),
                                 VS_FIELD(CONVOLUTION_PRE_PADDINGS, INT64, 2, pads),
                                 VS_FIELD(CONVOLUTION_POST_PADDINGS, INT64, 2, pads),
                                 VS_FIELD(CONVOLUTION_DILATIONS, INT64, 2, dilations),
                                 VS_FIELD(CONVOLUTION_FILTER_STRIDES, INT64, 2, strides)));
}

/* The handle is deprecated on a graph and a plan, but NVIDIA's own front end still sets it. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
static const cudnnBackendAttributeName_t graph_handle = CUDNN_ATTR_OPERATIONGRAPH_HANDLE;
static const cudnnBackendAttributeName_t plan_handle = CUDNN_ATTR_EXECUTION_PLAN_HANDLE;
G_GNUC_END_IGNORE_DEPRECATIONS

static cudnnBackendDescriptor_t describe_graph(VsDescriptors *made, VsCudnnTarget target,
                                               const VsConvolution *of, VsDirection direction)
{
    const cudnnBackendAttributeType_t nested = CUDNN_TYPE_BACKEND_DESCRIPTOR;
    const float one = 1.0F;
    const float zero = 0.0F;
    cudnnBackendDescriptor_t input = describe_tensor(made, of->input, of->type, VS_CUDNN_INPUT);
    cudnnBackendDescriptor_t filter = describe_tensor(made, of->filter, of->type, VS_CUDNN_FILTER);
    cudnnBackendDescriptor_t output = describe_tensor(made, of->output, of->type, VS_CUDNN_OUTPUT);
    cudnnBackendDescriptor_t window = describe_window(made, of);
    cudnnBackendDescriptor_t operation =
        vs_describe(made, operations[direction].type,
                    VS_FIELDS({operations[direction].input, nested, 1, &input},
                              {operations[direction].filter, nested, 1, &filter},
                              {operations[direction].output, nested, 1, &output},
                              {operations[direction].convolution, nested, 1, &window},
                              {operations[direction].alpha, CUDNN_TYPE_FLOAT, 1, &one},
                              {operations[direction].beta, CUDNN_TYPE_FLOAT, 1, &zero}));

    return vs_describe(
        made, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR,
        VS_FIELDS(VS_FIELD(OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR, 1, &operation),
                  {graph_handle, CUDNN_TYPE_HANDLE, target.handle != NULL, &target.handle}));
}

typedef struct {
    cudnnBackendDescriptor_t graph;
    cudnnBackendHeurMode_t mode;
    guint needed, refused; /* numerical notes, as bits */
    int to_pass_over;
    GError *last_refusal;
} Search;

/* Returns FALSE for an engine that compiles itself at run time, which would need NVRTC. */
static gboolean read_notes(VsDescriptors *made, cudnnBackendDescriptor_t candidate, guint *notes)
{
    cudnnBackendDescriptor_t engine = vs_describe(made, CUDNN_BACKEND_ENGINE_DESCRIPTOR, NULL);
    cudnnBackendNumericalNote_t numerical[CUDNN_NUMERICAL_NOTE_TYPE_COUNT];
    cudnnBackendBehaviorNote_t behavior[CUDNN_BEHAVIOR_NOTE_TYPE_COUNT];

    vs_descriptor_read(made, candidate,
                       (VsField)VS_FIELD(ENGINECFG_ENGINE, BACKEND_DESCRIPTOR, 1, &engine));

    const gint64 numerical_count =
        vs_descriptor_read(made, engine,
                           (VsField)VS_FIELD(ENGINE_NUMERICAL_NOTE, NUMERICAL_NOTE,
                                             G_N_ELEMENTS(numerical), numerical));
    const gint64 behavior_count = vs_descriptor_read(
        made, engine,
        (VsField)VS_FIELD(ENGINE_BEHAVIOR_NOTE, BEHAVIOR_NOTE, G_N_ELEMENTS(behavior), behavior));
    gboolean precompiled = !made->error;

    for (gint64 i = 0; i < numerical_count; i++)
        *notes |= 1U << numerical[i];
    for (gint64 i = 0; i < behavior_count; i++)
        precompiled &= behavior[i] != CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION;
    return precompiled;
}

static void try_candidate(VsCudnnPlan *plan, Search *search, cudnnBackendDescriptor_t candidate)
{
    const VsCudnnTarget *target = &plan->target;
    VsDescriptors *made = &plan->descriptors;
    guint notes = 0;

    if (!read_notes(made, candidate, &notes) || (notes & search->refused) ||
        (~notes & search->needed))
        return;
    plan->tensor_cores = (notes & NOTE(TENSOR_CORE)) != 0;
    plan->plan = vs_describe(
        made, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR,
        VS_FIELDS({plan_handle, CUDNN_TYPE_HANDLE, target->handle != NULL, &target->handle},
                  VS_FIELD(EXECUTION_PLAN_DEVICEPROP, BACKEND_DESCRIPTOR, target->profile != NULL,
                           &target->profile),
                  VS_FIELD(EXECUTION_PLAN_ENGINE_CONFIG, BACKEND_DESCRIPTOR, 1, &candidate)));
    vs_descriptor_read(
        made, plan->plan,
        (VsField)VS_FIELD(EXECUTION_PLAN_WORKSPACE_SIZE, INT64, 1, &plan->workspace_bytes));
    if (made->error || plan->workspace_bytes > plan->max_workspace || search->to_pass_over-- > 0)
        plan->plan = NULL;
}

static void search_engines(VsCudnnPlan *plan, Search *search)
{
    VsDescriptors *made = &plan->descriptors;
    cudnnBackendDescriptor_t candidates[MAX_CANDIDATES];
    cudnnBackendDescriptor_t heuristics = vs_describe(
        made, CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR,
        VS_FIELDS(VS_FIELD(ENGINEHEUR_OPERATION_GRAPH, BACKEND_DESCRIPTOR, 1, &search->graph),
                  VS_FIELD(ENGINEHEUR_MODE, HEUR_MODE, 1, &search->mode),
                  VS_FIELD(ENGINEHEUR_DEVICEPROP, BACKEND_DESCRIPTOR, plan->target.profile != NULL,
                           &plan->target.profile)));

    for (int i = 0; i < MAX_CANDIDATES; i++)
        candidates[i] = vs_describe(made, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, NULL);

    const gint64 count = vs_descriptor_read(
        made, heuristics,
        (VsField)VS_FIELD(ENGINEHEUR_RESULTS, BACKEND_DESCRIPTOR, MAX_CANDIDATES, candidates));

    for (gint64 i = 0; i < count && !plan->plan; i++) {
        try_candidate(plan, search, candidates[i]);
        /* The heuristics also offer engines that turn out not to support the layer. */
        if (made->error) {
            g_clear_error(&search->last_refusal);
            search->last_refusal = g_steal_pointer(&made->error);
        }
    }
}

static gboolean choose_engine(VsCudnnPlan *plan, GError **error)
{
    const VsConvolution *of = &plan->of;
    const gboolean bf16 = of->type == VS_BF16;
    Search search = {
        .graph = describe_graph(&plan->descriptors, plan->target, of, plan->direction),
        .refused = NOTE(NONDETERMINISTIC) | NOTE(REDUCED_PRECISION_REDUCTION) |
                   (bf16 ? 0 : NOTE(TENSOR_CORE) | NOTE(DOWN_CONVERT_INPUTS)),
        .to_pass_over = plan->passed_over,
    };

    /* For narrow layers the heuristics may rank a slow engine without tensor cores first. */
    for (int pass = bf16 ? 0 : 1; pass < 3 && !plan->plan; pass++) {
        search.needed = pass == 0 ? NOTE(TENSOR_CORE) : 0;
        search.mode = pass < 2 ? CUDNN_HEUR_MODE_A : CUDNN_HEUR_MODE_FALLBACK;
        search_engines(plan, &search);
    }

    const GError *cause = plan->descriptors.error ? plan->descriptors.error : search.last_refusal;

    if (!plan->plan)
        vs_fail(
            error, VS_ERROR_DEVICE,
            _("cuDNN has no engine for a %dx%d convolution from %d to %d channels at %dx%d. %s"),
            of->filter.w, of->filter.h, of->filter.c, of->filter.n, of->input.w, of->input.h,
            cause ? cause->message : "");
    g_clear_error(&search.last_refusal);
    return plan->plan != NULL;
}

gboolean vs_cudnn_plan(VsCudnnPlan *plan, VsCudnnTarget target, const VsConvolution *convolution,
                       VsDirection direction, GError **error)
{
    const gsize elements = vs_shape_count(convolution->input) + vs_shape_count(convolution->output);

    *plan = (VsCudnnPlan){
        .descriptors = vs_descriptors_new(),
        .target = target,
        .of = *convolution,
        .direction = direction,
        .max_workspace = (gint64)MAX(WORKSPACE_ALLOWANCE, elements * sizeof(float)),
    };
    return choose_engine(plan, error);
}

gboolean vs_cudnn_plan_next(VsCudnnPlan *plan, gint64 workspace_bytes, GError **error)
{
    plan->plan = NULL;
    plan->passed_over++;
    plan->max_workspace = workspace_bytes;
    return choose_engine(plan, error);
}
