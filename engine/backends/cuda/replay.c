/* A command list runs call by call once, which loads all that it needs, and from then on as CUDA
 * graphs. Whatever changes between runs is in device memory, so the graphs never do. Averages over
 * the team stay between the graphs, where no two ranks need to capture alike. */
#include "engine/backends/cuda/gpu.h"
#include "engine/backends/cuda/launch.h"

#include <glib/gi18n-lib.h>

typedef struct {
    const VsCommand *first, *end;
    cudaGraphExec_t graph; /* NULL where the commands are called one by one */
} Segment;

typedef struct {
    GArray *segments;
    guint runs;
} Recording;

gboolean vs_gpu_launch(VsGpu *gpu, VsKernel kernel, gboolean bf16, VsGrid grid,
                       const VsKernelArgs *args, GError **error)
{
    VsLaunch launch = vs_launch_for(grid);
    const dim3 grid_dim = {vs_launch_blocks(&launch), 1, 1};
    const dim3 block_dim = {VS_BLOCK_THREADS, 1, 1};
    void *parameters[] = {(void *)args, &launch};

    return VS_CUDA(error, cudaLaunchKernel,
                   (bf16 ? vs_cuda_kernels_bf16 : vs_cuda_kernels_f32)[kernel], grid_dim, block_dim,
                   parameters, 0, gpu->stream);
}

static gboolean call(VsGpu *gpu, const VsCommand *command, GError **error)
{
    const VsKernelArgs *args = &command->args;

    switch (command->kind) {
    case VS_COMMAND_KERNEL:
        return vs_gpu_launch(gpu, command->kernel, command->bf16, command->grid, args, error);
    case VS_COMMAND_PACK:
        return vs_gpu_pack(gpu, command, error);
    case VS_COMMAND_AVERAGE:
        return vs_gpu_average(gpu, args->out.data, vs_shape_count(args->out.shape), error);
    default:
        return ((const VsGpuPlan *)command->plan)->run(gpu, command, error);
    }
}

static gboolean call_each(VsGpu *gpu, const Segment *segment, GError **error)
{
    for (const VsCommand *command = segment->first; command < segment->end; command++) {
        const VsShape shape = command->args.out.shape;

        if (!call(gpu, command, error) || (gpu->one_at_a_time && !vs_gpu_wait(gpu, error))) {
            g_prefix_error(error,
                           gpu->one_at_a_time ? _("in %s %dx%dx%dx%d: ")
                                              : _("in or before %s %dx%dx%dx%d: "),
                           command->name, shape.n, shape.h, shape.w, shape.c);
            return FALSE;
        }
    }
    return TRUE;
}

/* Capture runs nothing, so a segment that cannot be captured is simply left to be called. */
static void capture(VsGpu *gpu, Segment *segment)
{
    g_autoptr(GError) error = NULL;
    cudaGraph_t graph = NULL;

    if (VS_CUDA(&error, cudaStreamBeginCapture, gpu->stream, cudaStreamCaptureModeThreadLocal)) {
        call_each(gpu, segment, &error);
        VS_CUDA(error ? NULL : &error, cudaStreamEndCapture, gpu->stream, &graph);
    }
    if (!error && !VS_CUDA(&error, cudaGraphInstantiate, &segment->graph, graph, 0))
        segment->graph = NULL;
    if (graph)
        VS_CUDA(NULL, cudaGraphDestroy, graph);
    if (error)
        g_message(_("The GPU works without replay, which is slower: %s"), error->message);
}

static Recording *recording_new(const GArray *commands)
{
    Recording *recording = g_new(Recording, 1);
    const VsCommand *first = (const VsCommand *)commands->data;
    const VsCommand *end = first + commands->len;

    *recording = (Recording){g_array_new(FALSE, FALSE, sizeof(Segment)), 0};
    while (first < end) {
        Segment segment = {first, first + 1, NULL};

        while (first->kind != VS_COMMAND_AVERAGE && segment.end < end &&
               segment.end->kind != VS_COMMAND_AVERAGE)
            segment.end++;
        g_array_append_val(recording->segments, segment);
        first = segment.end;
    }
    return recording;
}

void vs_gpu_free_recording(G_GNUC_UNUSED VsBackend *backend, gpointer recording)
{
    GArray *segments = ((Recording *)recording)->segments;

    for (guint i = 0; i < segments->len; i++)
        g_clear_pointer(&g_array_index(segments, Segment, i).graph, cudaGraphExecDestroy);
    g_array_unref(segments);
    g_free(recording);
}

gboolean vs_gpu_run(VsBackend *backend, VsCommandList *list, GError **error)
{
    VsGpu *gpu = (VsGpu *)backend;
    GError *cause = NULL;

    if (gpu->lost || list->commands->len == 0)
        return vs_gpu_alive(gpu, error);
    if (!list->recording)
        list->recording = recording_new(list->commands);

    Recording *recording = list->recording;
    const gboolean captures = recording->runs++ == 1 && !gpu->one_at_a_time;

    for (guint i = 0; i < recording->segments->len && !cause; i++) {
        Segment *segment = &g_array_index(recording->segments, Segment, i);

        if (captures && segment->first->kind != VS_COMMAND_AVERAGE)
            capture(gpu, segment);
        if (segment->graph)
            VS_CUDA(&cause, cudaGraphLaunch, segment->graph, gpu->stream);
        else
            call_each(gpu, segment, &cause);
    }
    return vs_gpu_conclude(gpu, cause, error);
}
