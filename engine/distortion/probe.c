#include "engine/distortion/probe.h"

#include "engine/base/random.h"
#include "engine/graph/program.h"
#include "engine/losses/losses.h"
#include "engine/nets/parameters.h"

#include <math.h>

#define BLOCK "probe"
#define PEAK_RATE 4e-3F
/* A class weighs as its area to this power. At 0 rare classes would be seen everywhere. */
#define AREA_POWER 0.7F
#define FEWEST_CELLS 8.0F

enum { HIDDEN = 64, BATCH = 512, FEWEST_STEPS = 150, MOST_STEPS = 800, EPOCHS = 2 };
/* Every so many cells give the features' means and spreads. */
enum { STATISTICS_STEP = 7 };

struct VsProbe {
    VsStore *store;
    VsProgram *program;
    VsPlanes *means, *scales; /* of the features */
    VsPlanes *areas;          /* of the classes, in cells */
};

static VsValue *dense(const char *layer, VsValue *x, int channels)
{
    VsValue *weight = vs_xavier_weight(x->graph, layer, (VsShape){channels, 1, 1, x->shape.c},
                                       VS_LAYOUT_MATRIX, 0.5F);

    return vs_convolve_same(x, weight, vs_layer_vector(x->graph, layer, "bias", channels), 1);
}

static VsValue *logits_of(const VsProbe *probe, VsGraph *graph, int cells)
{
    VsValue *x =
        vs_graph_input(graph, "cells", (VsShape){1, 1, cells, probe->means->depth}, VS_F32);

    x = vs_leaky_relu(dense(BLOCK ".hidden", x, HIDDEN), 0.0F);
    return dense(BLOCK ".classes", x, probe->areas->depth);
}

static void measure(VsProbe *probe, const GPtrArray *pictures)
{
    const int depth = probe->means->depth;
    const int classes = probe->areas->depth;
    float *means = probe->means->values;
    float *scales = probe->scales->values;
    float count = 0.0F;

    for (guint i = 0; i < pictures->len; i++) {
        const VsCells *picture = pictures->pdata[i];
        const gsize cells = vs_planes_pixels(picture->shares);

        for (gsize j = 0; j < cells * classes; j++)
            probe->areas->values[j % classes] += picture->shares->values[j];
        for (gsize cell = 0; cell < cells; cell += STATISTICS_STEP, count++) {
            for (int c = 0; c < depth; c++) {
                const float value =
                    (float)picture->levels[(cell * depth) + c] * picture->steps[cell];

                means[c] += value;
                scales[c] += value * value;
            }
        }
    }
    for (int c = 0; c < depth; c++) {
        means[c] /= count;
        scales[c] = 1.0F / (sqrtf(MAX((scales[c] / count) - (means[c] * means[c]), 0.0F)) + 1e-3F);
    }
}

static void write_cell(const VsProbe *probe, const VsCells *picture, gsize cell,
                       float *restrict out)
{
    const gint8 *levels = picture->levels + (cell * picture->depth);
    const float step = picture->steps[cell];

    for (int c = 0; c < picture->depth; c++)
        out[c] = (((float)levels[c] * step) - probe->means->values[c]) * probe->scales->values[c];
}

/* Drops a quarter of the features. */
static void drop_out(float *values, int count, VsRandom *random)
{
    guint64 bits = 0;

    for (int c = 0; c < count; c++, bits >>= 2) {
        if (c % 32 == 0)
            bits = vs_random_bits(random);
        values[c] *= (4.0F / 3.0F) * (float)((bits | (bits >> 1)) & 1);
    }
}

static void fill_batch(const VsProbe *probe, const GPtrArray *pictures, int step,
                       VsProgram *program)
{
    const int classes = probe->areas->depth;
    VsRandom random = vs_random_stream(0, (guint64)step, "cells");
    float *cells = vs_program_input(program, "cells");
    float *truth = vs_program_input(program, "truth");

    for (int i = 0; i < BATCH; i++, cells += probe->means->depth, truth += classes) {
        const VsCells *picture = pictures->pdata[vs_random_below(&random, pictures->len)];
        const gsize cell = vs_random_below(&random, (guint32)vs_planes_pixels(picture->shares));

        write_cell(probe, picture, cell, cells);
        drop_out(cells, picture->depth, &random);
        for (int c = 0; c < classes; c++) {
            const float share = picture->shares->values[(cell * classes) + c];

            truth[c] =
                share > 0.0F ? share * powf(probe->areas->values[c], AREA_POWER - 1.0F) : 0.0F;
        }
    }
}

static gboolean learn(VsProbe *probe, const GPtrArray *pictures, gsize cells, GError **error)
{
    static const char *const blocks[] = {BLOCK, NULL};
    const int steps =
        CLAMP((int)(EPOCHS * cells * pictures->len / BATCH), FEWEST_STEPS, MOST_STEPS);
    g_autoptr(VsGraph) graph = vs_graph_new(probe->store, VS_OPTIMIZE_ALL);
    VsValue *shares = vs_softmax(logits_of(probe, graph, BATCH), 1.0F);
    VsValue *loss = vs_cross_entropy(shares, vs_graph_input(graph, "truth", shares->shape, VS_F32));

    vs_graph_differentiate(graph, loss, blocks);
    vs_adam_update(blocks, loss, vs_graph_input(graph, "rate", VS_SCALAR, VS_F32),
                   (VsAdam){0.9F, 0.999F});

    g_autoptr(VsProgram) program = vs_program_compile(graph, error);

    for (int step = 0; program && step < steps; step++) {
        *(float *)vs_program_input(program, "rate") =
            PEAK_RATE * (1.0F - ((float)step / (float)steps));
        fill_batch(probe, pictures, step, program);
        if (!vs_program_run(program, error))
            return FALSE;
    }
    return program != NULL;
}

VsProbe *vs_probe_train(VsBackend *backend, const GPtrArray *pictures, int held_out, GError **error)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();

    for (guint i = 0; i < pictures->len; i++) {
        if (((const VsCells *)pictures->pdata[i])->fold != held_out)
            g_ptr_array_add(kept, pictures->pdata[i]);
    }
    g_return_val_if_fail(kept->len > 0, NULL);

    const VsCells *first = kept->pdata[0];
    const gsize cells = vs_planes_pixels(first->shares);
    VsProbe *probe = g_new(VsProbe, 1);

    *probe = (VsProbe){
        .store = vs_store_new(backend, (guint64)held_out),
        .means = vs_planes_new((VsSize){1, 1}, first->depth),
        .scales = vs_planes_new((VsSize){1, 1}, first->depth),
        .areas = vs_planes_new((VsSize){1, 1}, first->shares->depth),
    };
    measure(probe, kept);
    if (learn(probe, kept, cells, error)) {
        g_autoptr(VsGraph) graph = vs_graph_new(probe->store, VS_OPTIMIZE_ALL);

        vs_graph_output(graph, "logits", logits_of(probe, graph, (int)cells));
        probe->program = vs_program_compile(graph, error);
    }
    if (!probe->program)
        g_clear_pointer(&probe, vs_probe_free);
    return probe;
}

void vs_probe_free(VsProbe *probe)
{
    g_clear_pointer(&probe->program, vs_program_free);
    vs_store_free(probe->store);
    vs_planes_free(probe->means);
    vs_planes_free(probe->scales);
    vs_planes_free(probe->areas);
    g_free(probe);
}

VsPlanes *vs_probe_run(VsProbe *probe, const VsCells *picture, GError **error)
{
    const int classes = probe->areas->depth;
    const gsize cells = vs_planes_pixels(picture->shares);
    float *input = vs_program_input(probe->program, "cells");
    const float *output = vs_program_output(probe->program, "logits");

    for (gsize cell = 0; cell < cells; cell++)
        write_cell(probe, picture, cell, input + (cell * picture->depth));
    if (!vs_program_run(probe->program, error))
        return NULL;

    VsPlanes *logits = vs_planes_new(picture->size, classes);

    for (gsize i = 0; i < cells * classes; i++)
        logits->values[i] = probe->areas->values[i % classes] < FEWEST_CELLS ? NAN : output[i];
    return logits;
}
