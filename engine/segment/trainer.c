#include "engine/base/error.h"
#include "engine/base/scale.h"
#include "engine/graph/program.h"
#include "engine/losses/losses.h"
#include "engine/segment/depth.h"
#include "engine/segment/model.h"
#include "engine/segment/patchwork.h"

#include <glib/gi18n-lib.h>

/* The one-cycle schedule. */
#define RISING_SHARE 0.3
#define FIRST_RATE (1.0 / 25.0)
#define LAST_RATE (1.0 / 250000.0)

enum { DEFAULT_PIXELS = 384 * 224, DEFAULT_BATCH = 4, DEFAULT_STEPS = 1500, DEFAULT_PATCHES = 3 };

struct VsSegmenterTrainer {
    VsSegmenterPlan plan;
    VsDomain frames;
    VsStore *store;
    VsProgram *program;
    gsize dropout_count;
    int step;

    VsFrameCache *cache;
    gint32 *order; /* of the frames, in `epoch` */
    guint64 epoch;
};

VsSegmenterPlan vs_segmenter_plan(int classes, VsSize frame)
{
    return (VsSegmenterPlan){
        .classes = classes,
        .size = vs_size_shaped_like(frame, DEFAULT_PIXELS, VS_DEEPLAB_SIDE_MULTIPLE),
        .batch = DEFAULT_BATCH,
        .steps = DEFAULT_STEPS,
        .peak_rate = 1e-3,
        .patches = DEFAULT_PATCHES,
    };
}

static VsValue *class_loss(VsValue *logits, VsValue *pixels, VsValue *flags)
{
    const int classes = logits->shape.c;
    VsValue *shares = vs_softmax(logits, 1.0F);
    VsValue *truth = vs_cast(vs_decode_classes(pixels, flags, classes), VS_F32);
    VsValue *labelled = vs_cast(vs_decode_labelled(pixels, flags, classes), VS_F32);
    VsValue *entropy = vs_cross_entropy(shares, truth);

    return vs_add(entropy, vs_dice_loss(shares, truth, labelled));
}

/* The mean absolute error where the depth is known. */
static VsValue *depth_loss(VsValue *estimate)
{
    VsValue *truth = vs_graph_input(estimate->graph, "log_depth", estimate->shape, VS_F32);
    VsValue *weights = vs_graph_input(estimate->graph, "weights", estimate->shape, VS_F32);

    return vs_dot(vs_abs(vs_subtract(vs_affine(estimate, VS_LOG_DEPTH_GAIN, 0.0F), truth)),
                  weights);
}

static void build_step(VsGraph *graph, const VsSegmenterPlan *plan, int depth)
{
    static const char *const blocks[] = {VS_DEEPLAB_ENCODER, VS_DEEPLAB_DECODER, NULL};
    const VsSize size = plan->size;
    VsValue *pixels =
        vs_graph_input(graph, "pixels", (VsShape){plan->batch, size.height, size.width, 1}, VS_I32);
    VsValue *flags = vs_graph_input(graph, "flags", (VsShape){plan->batch, 1, 1, 1}, VS_I32);
    const VsDeepLab net = {depth, plan->depth ? 1 : plan->classes, TRUE};
    VsValue *outputs = vs_interpolate(vs_deeplab(&net, vs_decode_colors(pixels, flags)), size.width,
                                      size.height, VS_LINEAR_CORNERS);
    VsValue *loss = plan->depth ? depth_loss(outputs) : class_loss(outputs, pixels, flags);

    vs_graph_output(graph, "loss", loss);
    vs_graph_differentiate(graph, loss, blocks);
    vs_graph_output(graph, "applied",
                    vs_adam_update(blocks, loss, vs_graph_input(graph, "rate", VS_SCALAR, VS_F32),
                                   (VsAdam){0.9F, 0.999F}));
}

VsSegmenterTrainer *vs_segmenter_trainer_new(VsBackend *backend, const VsSegmenterPlan *plan,
                                             const VsTensorSet *start, const VsDomain *frames,
                                             GError **error)
{
    g_return_val_if_fail(frames->count > 0 && plan->batch >= 2, NULL);
    g_return_val_if_fail(plan->classes <= VS_SEGMENTER_MAX_CLASSES, NULL);
    g_return_val_if_fail(plan->patches <= VS_MAX_PATCHES, NULL);

    const int depth = vs_encoder_depth(start, error);

    if (depth == 0)
        return NULL;

    VsSegmenterTrainer *trainer = g_new(VsSegmenterTrainer, 1);

    *trainer = (VsSegmenterTrainer){
        .plan = *plan,
        .frames = *frames,
        .store = vs_store_new(backend, plan->seed),
        .cache = vs_frame_cache_new(plan->size, plan->classes, backend->frame_cache_bytes),
        .order = g_new(gint32, frames->count),
        .epoch = G_MAXUINT64,
    };

    g_autoptr(VsGraph) graph = vs_graph_new(trainer->store, VS_OPTIMIZE_ALL);

    build_step(graph, plan, depth);
    trainer->dropout_count = vs_shape_count(
        ((const VsValue *)g_hash_table_lookup(graph->inputs, VS_DEEPLAB_DROPOUT))->shape);
    if (vs_segmenter_load(trainer->store, start, error))
        trainer->program = vs_program_compile(graph, error);
    if (!trainer->program)
        g_clear_pointer(&trainer, vs_segmenter_trainer_free);
    return trainer;
}

void vs_segmenter_trainer_free(VsSegmenterTrainer *trainer)
{
    g_clear_pointer(&trainer->program, vs_program_free);
    vs_frame_cache_free(trainer->cache);
    vs_store_free(trainer->store);
    g_free(trainer->order);
    g_free(trainer);
}

/* The frame of a sample, which comes once in an epoch, then its donors. Returns how many. */
static int frames_of(VsSegmenterTrainer *trainer, guint64 sample, VsFrameId ids[1 + VS_MAX_PATCHES])
{
    const guint count = trainer->frames.count;
    VsRandom random = vs_random_stream(trainer->plan.seed, sample, "donors");
    const int donors = (int)vs_random_below(&random, (guint32)trainer->plan.patches + 1);

    if (trainer->epoch != sample / count) {
        VsRandom shuffle = vs_random_stream(trainer->plan.seed, sample / count, "order");

        vs_random_distinct(&shuffle, count, count, trainer->order);
        trainer->epoch = sample / count;
    }
    ids[0] = (VsFrameId){&trainer->frames, (guint)trainer->order[sample % count]};
    for (int i = 1; i <= donors; i++)
        ids[i] = (VsFrameId){&trainer->frames, vs_random_below(&random, count)};
    return 1 + donors;
}

static gboolean fill_sample(VsSegmenterTrainer *trainer, guint64 sample, guint32 *pixels,
                            GError **error)
{
    g_autoptr(GPtrArray) frames =
        g_ptr_array_new_with_free_func((GDestroyNotify)vs_cached_frame_unref);
    VsFrameId ids[1 + VS_MAX_PATCHES];
    const int count = frames_of(trainer, sample, ids);

    for (int i = 0; i < count; i++) {
        VsCachedFrame *frame = vs_frame_cache_take(trainer->cache, ids[i], error);

        if (!frame)
            return FALSE;
        g_ptr_array_add(frames, frame);
    }

    const VsRandom random = vs_random_stream(trainer->plan.seed, sample, "patchwork");

    if (trainer->plan.depth)
        vs_rolled_view(frames->pdata[0], random, trainer->plan.size, pixels);
    else
        vs_patchwork((VsCachedFrame **)frames->pdata, count - 1, random, trainer->plan.size,
                     pixels);
    return TRUE;
}

static gboolean fill_pictures(VsSegmenterTrainer *trainer, GError **error)
{
    const VsSegmenterPlan *plan = &trainer->plan;
    const guint64 first = (guint64)trainer->step * plan->batch;
    guint32 *pixels = vs_program_input(trainer->program, "pixels");

    for (int item = 0; item < plan->batch; item++) {
        if (!fill_sample(trainer, first + item,
                         pixels + ((gsize)item * plan->size.width * plan->size.height), error))
            return FALSE;
    }
    for (int item = 0; item < plan->batch; item++) {
        VsFrameId ids[1 + VS_MAX_PATCHES];

        for (int i = frames_of(trainer, first + plan->batch + item, ids); i-- > 0;)
            vs_frame_cache_request(trainer->cache, ids[i]);
    }
    return TRUE;
}

static void fill_depth(VsSegmenterTrainer *trainer)
{
    const VsSegmenterPlan *plan = &trainer->plan;
    const gsize count = (gsize)plan->batch * plan->size.width * plan->size.height;
    const guint32 *pixels = vs_program_input(trainer->program, "pixels");
    float *truth = vs_program_input(trainer->program, "log_depth");
    float *weights = vs_program_input(trainer->program, "weights");
    gsize known = 0;

    for (gsize i = 0; i < count; i++)
        known += pixels[i] >> 24 != VS_NO_CLASS;
    for (gsize i = 0; i < count; i++) {
        truth[i] = vs_level_log_depth(pixels[i] >> 24) - VS_USUAL_LOG_DEPTH;
        weights[i] = pixels[i] >> 24 != VS_NO_CLASS ? 1.0F / (float)known : 0.0F;
    }
}

static void fill_dropout(VsSegmenterTrainer *trainer)
{
    VsRandom random = vs_random_stream(trainer->plan.seed, (guint64)trainer->step, "dropout");
    float *factors = vs_program_input(trainer->program, VS_DEEPLAB_DROPOUT);
    guint64 bits = 0;

    for (gsize i = 0; i < trainer->dropout_count; i++, bits >>= 1) {
        if (i % 64 == 0)
            bits = vs_random_bits(&random);
        /* Dropout's noise would stay in a depth map as blotches. */
        factors[i] = trainer->plan.depth ? 1.0F : 2.0F * (float)(bits & 1);
    }
}

static double rate_factor(double progress)
{
    const gboolean rising = progress < RISING_SHARE;
    const double from_peak =
        rising ? 1.0 - (progress / RISING_SHARE) : (progress - RISING_SHARE) / (1.0 - RISING_SHARE);
    const double lowest = rising ? FIRST_RATE : LAST_RATE;

    return lowest + ((1.0 - lowest) * 0.5 * (1.0 + cos(G_PI * from_peak)));
}

gboolean vs_segmenter_trainer_step(VsSegmenterTrainer *trainer, float *loss, GError **error)
{
    *(float *)vs_program_input(trainer->program, "rate") =
        (float)(trainer->plan.peak_rate * rate_factor((double)trainer->step / trainer->plan.steps));
    fill_dropout(trainer);
    if (!fill_pictures(trainer, error))
        return FALSE;
    if (trainer->plan.depth)
        fill_depth(trainer);
    if (!vs_program_run(trainer->program, error))
        return FALSE;
    trainer->step++;
    *loss = *vs_program_output(trainer->program, "loss");
    return *vs_program_output(trainer->program, "applied") != 0.0F ||
           vs_fail(error, VS_ERROR_DIVERGED, "%s",
                   trainer->plan.depth ? _("The depth network’s training has diverged")
                                       : _("The segmenter’s training has diverged"));
}

VsTensorSet *vs_segmenter_trainer_model(VsSegmenterTrainer *trainer, GError **error)
{
    return vs_segmenter_save(trainer->store, &trainer->plan, error);
}
