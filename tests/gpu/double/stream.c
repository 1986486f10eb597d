/* Streams, events, graphs and launches. All streams share one queue. */
#include "tests/gpu/double/double.h"
#include "tests/gpu/emulate.h"

/* Reference counted, since graphs share it with the queue. */
typedef struct {
    void (*run)(const void *data);
    max_align_t data[];
} Work;

struct CUevent_st {
    guint64 after; /* this much work */
};

struct CUgraph_st {
    GPtrArray *works;
};

struct CUgraphExec_st {
    GPtrArray *works;
};

static GQueue queue;
static guint64 queued, done;
static GPtrArray *captured;
static GThread *capturer;
static gboolean capture_spoiled;

gboolean vs_double_is_capturing(void)
{
    return captured != NULL;
}

static void push(Work *work)
{
    g_queue_push_tail(&queue, work);
    queued++;
}

void vs_double_enqueue(cudaStream_t stream, void (*work)(const void *data), const void *data,
                       gsize bytes)
{
    Work *copy = g_rc_box_alloc(sizeof *copy + bytes);

    VS_RULE(vs_double_is(stream, "stream"));
    copy->run = work;
    memcpy(copy->data, data, bytes);
    if (captured)
        g_ptr_array_add(captured, copy);
    else
        push(copy);
}

static void run_until(guint64 end)
{
    VS_RULE(!captured);
    vs_double_expose_memory(TRUE);
    for (; done < end; done++) {
        Work *work = g_queue_pop_head(&queue);

        if (!(vs_double.failed && vs_double.failure_lasts))
            work->run(work->data);
        g_rc_box_release(work);
    }
    vs_double_expose_memory(FALSE);
}

void vs_double_drain(void)
{
    run_until(queued);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned int flags)
{
    VS_RULE(flags == cudaStreamNonBlocking);
    VS_MAY_FAIL(cudaErrorUnknown);
    *pStream = vs_double_new("stream", 1);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    vs_double_drain();
    vs_double_free(stream, "stream");
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    VS_RULE(vs_double_is(stream, "stream") && !captured);
    VS_MAY_FAIL(cudaErrorIllegalAddress);
    vs_double_drain();
    return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    const gboolean busy = done < queued;

    VS_RULE(vs_double_is(stream, "stream") && !captured);
    VS_MAY_FAIL(cudaErrorIllegalAddress);
    run_until(done + ((queued - done + 1) / 2));
    return busy ? cudaErrorNotReady : cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, G_GNUC_UNUSED unsigned int flags)
{
    VS_MAY_FAIL(cudaErrorUnknown);
    *event = vs_double_new("event", sizeof **event);
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    vs_double_free(event, "event");
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    VS_RULE(vs_double_is(event, "event") && vs_double_is(stream, "stream") && !captured);
    VS_MAY_FAIL(cudaErrorUnknown);
    event->after = queued;
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    VS_RULE(vs_double_is(event, "event"));
    VS_MAY_FAIL(cudaErrorIllegalAddress);
    run_until(event->after);
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    VS_RULE(vs_double_is(stream, "stream") && !captured &&
            mode == cudaStreamCaptureModeThreadLocal);
    VS_MAY_FAIL(cudaErrorStreamCaptureUnsupported);
    captured = g_ptr_array_new_with_free_func(g_rc_box_release);
    capturer = g_thread_self();
    capture_spoiled = vs_double.failed;
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *pGraph)
{
    g_autoptr(GPtrArray) works = g_steal_pointer(&captured);

    VS_RULE(vs_double_is(stream, "stream") && works && capturer == g_thread_self());
    *pGraph = NULL;
    VS_MAY_FAIL(cudaErrorStreamCaptureInvalidated);
    if (vs_double.failed != capture_spoiled)
        return cudaErrorStreamCaptureInvalidated;
    *pGraph = vs_double_new("graph", sizeof **pGraph);
    (*pGraph)->works = g_steal_pointer(&works);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    VS_RULE(vs_double_is(graph, "graph"));
    g_ptr_array_unref(graph->works);
    vs_double_free(graph, "graph");
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *pGraphExec, cudaGraph_t graph,
                                 G_GNUC_UNUSED unsigned long long flags)
{
    VS_RULE(vs_double_is(graph, "graph") && !captured);
    VS_MAY_FAIL(cudaErrorMemoryAllocation);
    *pGraphExec = vs_double_new("executable", sizeof **pGraphExec);
    (*pGraphExec)->works = g_ptr_array_ref(graph->works);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graphExec)
{
    VS_RULE(vs_double_is(graphExec, "executable"));
    g_ptr_array_unref(graphExec->works);
    vs_double_free(graphExec, "executable");
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graphExec, cudaStream_t stream)
{
    VS_RULE(vs_double_is(graphExec, "executable") && vs_double_is(stream, "stream") && !captured);
    VS_MAY_FAIL(cudaErrorLaunchFailure);
    vs_double.graph_launches++;
    for (guint i = 0; i < graphExec->works->len; i++)
        push(g_rc_box_acquire(graphExec->works->pdata[i]));
    return cudaSuccess;
}

typedef struct {
    const VsEmulatedKernel *kernel;
    VsKernelArgs args;
    VsLaunch launch;
    uint32_t threads;
} Launch;

static void run_launch(const void *data)
{
    const Launch *of = data;

    vs_emulate(of->kernel, &of->args, &of->launch, of->threads);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream)
{
    const Launch launch = {func, *(VsKernelArgs *)args[0], *(VsLaunch *)args[1],
                           gridDim.x * blockDim.x};

    VS_RULE(gridDim.x >= 1 && gridDim.x <= G_MAXINT32 && gridDim.y == 1 && gridDim.z == 1);
    VS_RULE(blockDim.x == VS_BLOCK_THREADS && blockDim.y == 1 && blockDim.z == 1 && sharedMem == 0);
    VS_RULE(vs_double_on_device(launch.args.out.data, 1));
    for (int i = 0; i < VS_MAX_INPUTS; i++)
        VS_RULE(!launch.args.in[i].data || vs_double_on_device(launch.args.in[i].data, 1));
    VS_MAY_FAIL(cudaErrorLaunchFailure);
    vs_double_enqueue(stream, run_launch, &launch, sizeof launch);
    return cudaSuccess;
}
