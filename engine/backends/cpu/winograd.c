/* 3x3 convolution in f32 with a quarter of the multiplications. Patches of the input and tiles of
 * the output are transformed to 36 points, where the convolution and both its transposes are 36
 * matrix products. A few rows of tiles go through at a time, so that their points stay in cache. */
#include "engine/backends/cpu/primitive.h"

/* The points that one thread holds at a time. Fewer tiles than the minimum starve the products. */
enum { CHUNK_BYTES_PER_THREAD = 1 << 20, CHUNK_MIN_TILES = 96 };
/* With fewer tiles, transforming the filter costs more than it saves. */
enum { MIN_TILES = 16 };

typedef struct {
    VsCpuPlan base;
    const VsWinogradCode *code;
    VsConvolution of;
    VsDirection direction;
    int across, down; /* tiles in a picture */
    int chunk_rows;   /* rows of tiles, counted through all pictures */
    gint64 input_pitch, output_pitch, filter_pitch; /* from one point to the next */
    VsPrimitive first, middle, last;                /* the products of those chunks */
} WinogradPlan;

/* The parts of the workspace. */
typedef struct {
    float *input, *output, *filter;
    void *scratch;
} Points;

gboolean vs_cpu_winograd_pays(const VsConvolution *convolution)
{
    const VsShape filter = convolution->filter;
    const VsShape output = convolution->output;

    return convolution->type == VS_F32 && filter.h == 3 && filter.w == 3 &&
           convolution->stride == 1 && filter.n % VS_WINOGRAD_CHANNELS == 0 &&
           filter.c % VS_WINOGRAD_CHANNELS == 0 &&
           (gint64)output.n * output.h * output.w >= (gint64)MIN_TILES * VS_TILE * VS_TILE;
}

static void plan_free(VsPlan *base)
{
    WinogradPlan *plan = (WinogradPlan *)base;

    vs_primitive_clear(&plan->first);
    vs_primitive_clear(&plan->middle);
    vs_primitive_clear(&plan->last);
    g_clear_pointer(&base->packing, g_bytes_unref);
    g_free(plan);
}

/* Row `first` + `offset` of the input's patches, or of the output's tiles. */
static VsTileRow tile_row(const WinogradPlan *plan, gboolean input, float *pictures,
                          const Points *points, int first, int offset)
{
    const VsShape shape = input ? plan->of.input : plan->of.output;
    const int row = first + offset;

    return (VsTileRow){
        .picture = pictures + ((gint64)(row / plan->down) * shape.h * shape.w * shape.c),
        .height = shape.h,
        .width = shape.w,
        .channels = shape.c,
        .top = ((row % plan->down) * VS_TILE) - (input ? plan->of.pad_y : 0),
        .left = input ? -plan->of.pad_x : 0,
        .tiles = plan->across,
        .points =
            (input ? points->input : points->output) + ((gint64)offset * plan->across * shape.c),
        .point_pitch = input ? plan->input_pitch : plan->output_pitch,
    };
}

static void transform_in(const WinogradPlan *plan, const VsKernelArgs *args, const Points *points,
                         int first, int rows)
{
    float *input = args->in[plan->direction == VS_CONVOLVE_FORWARD ? 0 : 1].data;

#pragma omp parallel for schedule(static)
    for (int offset = 0; offset < rows; offset++) {
        if (plan->direction != VS_CONVOLVE_INPUT) {
            const VsTileRow row = tile_row(plan, TRUE, input, points, first, offset);

            plan->code->patches_to_points(&row);
        }
        if (plan->direction != VS_CONVOLVE_FORWARD) {
            const VsTileRow row = tile_row(plan, FALSE, args->in[0].data, points, first, offset);

            plan->code->tiles_to_points(&row);
        }
    }
}

static void write_tiles(const WinogradPlan *plan, const VsKernelArgs *args, const Points *points,
                        int first, int rows)
{
#pragma omp parallel for schedule(static)
    for (int offset = 0; offset < rows; offset++) {
        VsTileRow row = tile_row(plan, FALSE, args->out.data, points, first, offset);

        row.bias = args->in[2].data;
        plan->code->points_to_tiles(&row);
    }
}

/* Zeroes those pixels of a row of patches that the row above does not reach. */
static void clear_new_pixels(const VsTileRow *row, gboolean is_top)
{
    const int start = is_top ? 0 : MIN(row->top + VS_PATCH - VS_TILE, row->height);
    const int end = MIN(row->top + VS_PATCH, row->height);
    const gsize length = (gsize)row->width * (gsize)row->channels;

    memset(row->picture + ((gsize)start * length), 0,
           (gsize)(end - start) * length * sizeof(float));
}

/* Neighbouring rows of patches overlap, so even and odd ones take turns. */
static void write_patches(const WinogradPlan *plan, const VsKernelArgs *args, const Points *points,
                          int first, int rows)
{
#pragma omp parallel
    {
#pragma omp for schedule(static)
        for (int offset = 0; offset < rows; offset++) {
            const VsTileRow row = tile_row(plan, TRUE, args->out.data, points, first, offset);

            clear_new_pixels(&row, (first + offset) % plan->down == 0);
        }
        for (int turn = 0; turn < 2; turn++) {
#pragma omp for schedule(static)
            for (int offset = turn; offset < rows; offset += 2) {
                const VsTileRow row = tile_row(plan, TRUE, args->out.data, points, first, offset);

                plan->code->add_points_to_patches(&row);
            }
        }
    }
}

static void transform_filter(const WinogradPlan *plan, float *filter, float *points,
                             gboolean to_points)
{
    const gint64 channels = plan->of.filter.c;

#pragma omp parallel for schedule(static)
    for (int k = 0; k < plan->of.filter.n; k++) {
        float *own_filter = filter + (k * channels * 9);
        float *own_points = points + (k * channels);

        if (to_points)
            plan->code->filter_to_points(own_filter, own_points, plan->filter_pitch, (int)channels);
        else
            plan->code->points_to_filter(own_points, own_filter, plan->filter_pitch, (int)channels);
    }
}

static dnnl_status_t pack(const VsCommand *command)
{
    transform_filter((WinogradPlan *)command->plan, command->args.in[0].data,
                     command->args.out.data, TRUE);
    return dnnl_success;
}

/* Given the other form, oneDNN would transpose the filter again for every chunk. */
static dnnl_status_t pack_turned(const VsCommand *command)
{
    const WinogradPlan *plan = (WinogradPlan *)command->plan;
    const VsShape shape = plan->of.filter;
    const float *filter = command->args.in[0].data;
    float *points = command->args.out.data;

#pragma omp parallel for schedule(static)
    for (gint64 k = 0; k < shape.n; k += VS_WINOGRAD_CHANNELS) {
        plan->code->filters_to_turned_points(filter + (k * shape.c * 9), points + k,
                                             plan->filter_pitch, shape.c, shape.n);
    }
    return dnnl_success;
}

/* The floats of the workspace that come before oneDNN's scratch memory. */
static gint64 point_count(const WinogradPlan *plan)
{
    return VS_POINTS * (plan->input_pitch + plan->output_pitch +
                        (plan->direction == VS_CONVOLVE_FILTER ? plan->filter_pitch : 0));
}

static dnnl_status_t run(const VsCommand *command)
{
    const WinogradPlan *plan = (WinogradPlan *)command->plan;
    const VsKernelArgs *args = &command->args;
    const int total = plan->of.output.n * plan->down;
    Points points = {.input = command->workspace};

    points.output = points.input + (VS_POINTS * plan->input_pitch);
    points.filter = plan->direction == VS_CONVOLVE_FILTER
                        ? points.output + (VS_POINTS * plan->output_pitch)
                        : args->in[1].data;
    points.scratch = points.input + point_count(plan);

    void *const operands[][3] = {
        [VS_CONVOLVE_FORWARD] = {points.input, points.filter, points.output},
        [VS_CONVOLVE_INPUT] = {points.output, points.filter, points.input},
        [VS_CONVOLVE_FILTER] = {points.output, points.input, points.filter},
    };

    for (int first = 0; first < total; first += plan->chunk_rows) {
        const int rows = MIN(plan->chunk_rows, total - first);
        const VsPrimitive *later = rows == plan->chunk_rows ? &plan->middle : &plan->last;

        transform_in(plan, args, &points, first, rows);

        const dnnl_status_t status = vs_primitive_run(first == 0 ? &plan->first : later,
                                                      operands[plan->direction], points.scratch);

        if (status != dnnl_success)
            return status;
        if (plan->direction == VS_CONVOLVE_FORWARD)
            write_tiles(plan, args, &points, first, rows);
        else if (plan->direction == VS_CONVOLVE_INPUT)
            write_patches(plan, args, &points, first, rows);
    }
    if (plan->direction == VS_CONVOLVE_FILTER)
        transform_filter(plan, args->out.data, points.filter, FALSE);
    return dnnl_success;
}

static gboolean init_product(WinogradPlan *plan, const VsCpu *cpu, VsPrimitive *primitive, int rows,
                             GError **error)
{
    const int tiles = rows * plan->across;
    const int inputs = plan->of.filter.c;
    const int outputs = plan->of.filter.n;
    const struct {
        VsProduct product;
        gint64 pitches[3];
    } forms[] = {
        [VS_CONVOLVE_FORWARD] = {{VS_POINTS, tiles, inputs, outputs, FALSE, FALSE},
                                 {plan->input_pitch, plan->filter_pitch, plan->output_pitch}},
        [VS_CONVOLVE_INPUT] = {{VS_POINTS, tiles, outputs, inputs, FALSE, FALSE},
                               {plan->output_pitch, plan->filter_pitch, plan->input_pitch}},
        [VS_CONVOLVE_FILTER] = {{VS_POINTS, outputs, tiles, inputs, TRUE, FALSE},
                                {plan->output_pitch, plan->input_pitch, plan->filter_pitch}},
    };
    const gboolean add = plan->direction == VS_CONVOLVE_FILTER && primitive != &plan->first;

    return vs_primitive_init_product(primitive, cpu, &forms[plan->direction].product,
                                     forms[plan->direction].pitches, add, error);
}

/* An odd number of cache lines keeps the 36 points of a tile out of each other's cache sets. */
static gint64 pitch_for(gint64 floats)
{
    return floats | VS_WINOGRAD_CHANNELS;
}

static void choose_chunks(WinogradPlan *plan, int threads)
{
    const VsShape filter = plan->of.filter;
    const int total = plan->of.output.n * plan->down;
    const int tile_bytes = VS_POINTS * (filter.n + filter.c) * (int)sizeof(float);
    const int tiles = MAX(CHUNK_MIN_TILES, threads * (CHUNK_BYTES_PER_THREAD / tile_bytes));
    const int turns = (tiles + (plan->across * threads) - 1) / (plan->across * threads);
    /* Each thread gets the same number of rows, and an even one for the two turns of patches. */
    const int rows = (turns + (turns % 2)) * threads;

    plan->chunk_rows = MIN(rows, total);
    plan->input_pitch = pitch_for((gint64)plan->chunk_rows * plan->across * filter.c);
    plan->output_pitch = pitch_for((gint64)plan->chunk_rows * plan->across * filter.n);
    plan->filter_pitch = pitch_for((gint64)filter.n * filter.c);
}

VsPlan *vs_cpu_plan_winograd(VsCpu *cpu, const VsConvolution *convolution, VsDirection direction,
                             GError **error)
{
    const gboolean forward = direction == VS_CONVOLVE_FORWARD;
    const char *packing = forward ? "turned points" : "points";
    WinogradPlan *plan = g_new(WinogradPlan, 1);

    *plan = (WinogradPlan){
        .base = {.plan = {.free = plan_free}, .run = run, .pack = forward ? pack_turned : pack},
        .code = cpu->code->winograd,
        .of = *convolution,
        .direction = direction,
        .across = (convolution->output.w + VS_TILE - 1) / VS_TILE,
        .down = (convolution->output.h + VS_TILE - 1) / VS_TILE,
    };
    choose_chunks(plan, cpu->backend.info.threads);

    const int total = convolution->output.n * plan->down;
    const int rest = total % plan->chunk_rows;

    if (!init_product(plan, cpu, &plan->first, plan->chunk_rows, error) ||
        (total >= 2 * plan->chunk_rows &&
         !init_product(plan, cpu, &plan->middle, plan->chunk_rows, error)) ||
        (rest > 0 && !init_product(plan, cpu, &plan->last, rest, error))) {
        plan_free(&plan->base.plan);
        return NULL;
    }
    plan->base.plan.workspace_bytes =
        ((gsize)point_count(plan) * sizeof(float)) +
        MAX(plan->first.scratch_bytes, MAX(plan->middle.scratch_bytes, plan->last.scratch_bytes));
    if (direction != VS_CONVOLVE_FILTER) {
        plan->base.plan.packed_bytes = (gsize)plan->filter_pitch * VS_POINTS * sizeof(float);
        plan->base.plan.packing = g_bytes_new_static(packing, strlen(packing));
    }
    return &plan->base.plan;
}
