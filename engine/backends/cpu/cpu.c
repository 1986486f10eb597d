#include "engine/backends/cpu/cpu.h"

#include "engine/backends/cpu/primitive.h"

#include <omp.h>

/* Below this many elements, waking the other threads costs more than they save. */
enum { PARALLEL_ELEMENTS = 8192 };
/* Threads share a row only in whole cache lines. */
enum { LANE_GROUP = 32 };
/* Reading a frame again is cheap beside a step here, and the step needs the memory. */
enum { FRAME_CACHE_BYTES = 256 << 20 };

#define VECTOR_CODE(set, title)                                                                    \
    {title, vs_drivers_f32_##set, vs_drivers_bf16_##set, &vs_winograd_##set}

static gboolean isa_has(dnnl_cpu_isa_t wanted)
{
    return (dnnl_get_effective_cpu_isa() & wanted) == wanted;
}

/* Following oneDNN's choice lets ONEDNN_MAX_CPU_ISA cap our kernels too. */
static const VsVectorCode *choose_vector_code(void)
{
    static const VsVectorCode baseline = VECTOR_CODE(baseline, "baseline");
#ifdef __x86_64__
    static const VsVectorCode avx2 = VECTOR_CODE(avx2, "AVX2");
    static const VsVectorCode avx512 = VECTOR_CODE(avx512, "AVX-512");

    if (isa_has(dnnl_cpu_isa_avx512_core))
        return &avx512;
    if (isa_has(dnnl_cpu_isa_avx2))
        return &avx2;
#endif
    return &baseline;
}

static int share(int total, int part, int parts)
{
    return (int)((gint64)total * part / parts);
}

/* Rows make the longest spans, so they are cut first. */
static void run_part(VsDriver driver, const VsCommand *command, int part, int parts)
{
    const VsGrid grid = command->grid;
    const int lane_groups = (grid.lanes + LANE_GROUP - 1) / LANE_GROUP;
    VsSpan span = {.x1 = grid.columns, .c1 = grid.lanes};
    int row_end = grid.rows;

    if (grid.rows >= MIN(4 * parts, MAX(grid.columns, lane_groups))) {
        span.row = share(grid.rows, part, parts);
        row_end = share(grid.rows, part + 1, parts);
    } else if (grid.columns >= MIN(4 * parts, lane_groups)) {
        span.x0 = share(grid.columns, part, parts);
        span.x1 = share(grid.columns, part + 1, parts);
    } else {
        span.c0 = MIN(grid.lanes, LANE_GROUP * share(lane_groups, part, parts));
        span.c1 = MIN(grid.lanes, LANE_GROUP * share(lane_groups, part + 1, parts));
    }
    driver(&command->args, span, row_end);
}

static void run_kernel(const VsCpu *cpu, const VsCommand *command)
{
    const VsDriver driver = (command->bf16 ? cpu->code->bf16 : cpu->code->f32)[command->kernel];
    const int parts = cpu->backend.info.threads;

    if (parts == 1 || MAX(vs_shape_count(command->args.out.shape),
                          vs_shape_count(command->args.in[0].shape)) < PARALLEL_ELEMENTS) {
        run_part(driver, command, 0, 1);
        return;
    }
#pragma omp parallel for schedule(static)
    for (int part = 0; part < parts; part++)
        run_part(driver, command, part, parts);
}

static gboolean run_command(VsBackend *backend, const VsCommand *command, GError **error)
{
    const VsCpuPlan *plan = (const VsCpuPlan *)command->plan;
    const VsOperand *out = &command->args.out;

    switch (command->kind) {
    case VS_COMMAND_KERNEL:
        run_kernel((VsCpu *)backend, command);
        return TRUE;
    case VS_COMMAND_AVERAGE:
        return backend->team->average(backend->team, out->data, vs_shape_count(out->shape), error);
    default:
        return vs_dnnl_check((command->kind == VS_COMMAND_PACK ? plan->pack : plan->run)(command),
                             error);
    }
}

static gboolean run(VsBackend *backend, VsCommandList *list, GError **error)
{
    for (guint i = 0; i < list->commands->len; i++) {
        if (!run_command(backend, &g_array_index(list->commands, VsCommand, i), error))
            return FALSE;
    }
    return TRUE;
}

static VsPlan *plan_convolution(VsBackend *backend, const VsConvolution *convolution,
                                VsDirection direction, gboolean plain, GError **error)
{
    if (!plain && vs_cpu_winograd_pays(convolution))
        return vs_cpu_plan_winograd((VsCpu *)backend, convolution, direction, error);
    return vs_cpu_plan_direct((VsCpu *)backend, convolution, direction, error);
}

static gboolean copy(G_GNUC_UNUSED VsBackend *backend, void *to, const void *from, gsize bytes,
                     G_GNUC_UNUSED GError **error)
{
    memcpy(to, from, bytes);
    return TRUE;
}

static void cpu_free(VsBackend *backend)
{
    VsCpu *cpu = (VsCpu *)backend;

    dnnl_stream_destroy(cpu->stream);
    dnnl_engine_destroy(cpu->engine);
    g_free(cpu->details);
    g_free(cpu->why_not_cuda);
    g_free(cpu);
}

VsBackend *vs_cpu_open(const char *precision, const VsTeam *team, const char *why_not_cuda,
                       GError **error)
{
    /* AVX-512 doubles the rate of products in bf16, but Winograd in f32 needs only a quarter of
     * them. Only the matrix units of AMX outrun that. */
    const gboolean bf16 = g_str_equal(precision, "bf16") ||
                          (g_str_equal(precision, "auto") && isa_has(dnnl_cpu_isa_avx512_core_amx));
    const dnnl_version_t *version = dnnl_version();
    VsCpu *cpu = g_new0(VsCpu, 1);

    cpu->why_not_cuda = g_strdup(why_not_cuda);
    cpu->code = choose_vector_code();
    cpu->details = g_strdup_printf("%s, oneDNN %d.%d.%d", cpu->code->name, version->major,
                                   version->minor, version->patch);
    cpu->backend = (VsBackend){
        .info = {.device = "cpu",
                 .precision = bf16 ? "bf16" : "f32",
                 .details = cpu->details,
                 .why_not_cuda = cpu->why_not_cuda,
                 .threads = omp_get_max_threads(),
                 .native_bf16 = isa_has(dnnl_cpu_isa_avx512_core_bf16)},
        .activations = bf16 ? VS_BF16 : VS_F32,
        .team = team,
        .frame_cache_bytes = FRAME_CACHE_BYTES,
        .available = vs_cpu_available,
        .allocate = vs_cpu_allocate,
        .release = vs_cpu_release,
        .upload = copy,
        .download = copy,
        .plan_convolution = plan_convolution,
        .plan_product = vs_cpu_plan_product,
        .run = run,
        .free = cpu_free,
    };
    if (!vs_dnnl_check(dnnl_engine_create(&cpu->engine, dnnl_cpu, 0), error) ||
        !vs_dnnl_check(dnnl_stream_create(&cpu->stream, cpu->engine, dnnl_stream_default_flags),
                       error)) {
        cpu_free(&cpu->backend);
        return NULL;
    }
    return &cpu->backend;
}
