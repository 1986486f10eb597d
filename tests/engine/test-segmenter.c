/* The segmenter and the transformer, on the device that VERISIM_TEST_DEVICE names. */
#include "engine/base/random.h"
#include "engine/nets/dino.h"
#include "engine/segment/segmenter.h"
#include "tests/engine/fixture.h"
#include "tests/support/stand-ins.h"

enum { SIDE = 32, CLASSES = 3, FRAMES = 16 };

/* Three noisy colours, in bands whose order and widths differ from frame to frame. */
static gboolean load_bands(G_GNUC_UNUSED gpointer data, guint index, VsTrainingFrame *frame,
                           GError **error)
{
    VsRandom random = vs_random_stream(0, index, "bands");
    const guint first = 6 + vs_random_below(&random, 8), second = 18 + vs_random_below(&random, 8);

    *frame = (VsTrainingFrame){
        vs_image_new(SIDE, SIDE, error), vs_mask_new(SIDE, SIDE, error), {0, 0, SIDE, SIDE}};
    for (guint i = 0; i < SIDE * SIDE; i++) {
        const guint place = index % 2 ? i % SIDE : i / SIDE;
        const guint class = (index + (place >= first) + (place >= second)) % CLASSES;

        frame->mask->values[i] = class;
        for (guint c = 0; c < 3; c++)
            frame->image->pixels[(3 * i) + c] =
                (c == class ? 180 : 40) + vs_random_below(&random, 30);
    }
    return TRUE;
}

/* `loss` gets the first step's. */
static VsTensorSet *train(VsBackend *backend, int steps, guint64 seed, float *loss)
{
    const VsDomain frames = {FRAMES, load_bands, NULL};
    g_autoptr(VsTensorSet) start = vs_test_random_weights("resnet18");
    g_autoptr(GError) error = NULL;
    VsSegmenterPlan plan = vs_segmenter_plan(CLASSES, (VsSize){SIDE, SIDE});

    plan.size = (VsSize){SIDE, SIDE};
    plan.steps = steps;
    plan.seed = seed;

    g_autoptr(VsSegmenterTrainer) trainer =
        vs_segmenter_trainer_new(backend, &plan, start, &frames, &error);

    g_assert_no_error(error);
    for (int i = 0; i < steps; i++) {
        float later;

        vs_segmenter_trainer_step(trainer, i == 0 ? loss : &later, &error);
        g_assert_no_error(error);
    }
    return vs_segmenter_trainer_model(trainer, NULL);
}

static VsPlanes *observe(VsBackend *backend, VsObservation observation, const VsTensorSet *weights,
                         const VsImage *image)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(VsObserver) observer = vs_observer_new(backend, observation, weights,
                                                     (VsSize){image->width, image->height}, &error);

    g_assert_no_error(error);
    return vs_observer_run(observer, image, NULL);
}

static void test_learns(void)
{
    enum { STEPS = 60, UNSEEN = 6 };
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    float loss;
    g_autoptr(VsTensorSet) model = train(backend, STEPS, 0, &loss);
    g_autoptr(VsObserver) observer =
        vs_observer_new(backend, vs_observe_classes, model, (VsSize){SIDE, SIDE}, NULL);
    int right = 0;

    for (guint index = FRAMES; index < FRAMES + UNSEEN; index++) {
        VsTrainingFrame frame;

        load_bands(NULL, index, &frame, NULL);

        g_autoptr(VsImage) image = frame.image;
        g_autoptr(VsMask) truth = frame.mask;
        g_autoptr(VsPlanes) logits = vs_observer_run(observer, image, NULL);
        g_autoptr(VsMask) predicted = vs_planes_winners(logits, (VsSize){SIDE, SIDE}, NULL);

        for (int i = 0; i < SIDE * SIDE; i++)
            right += predicted->values[i] == truth->values[i];
    }
    g_test_message("%d of %d pixels are right", right, UNSEEN * SIDE * SIDE);
    g_assert_cmpfloat((double)right / (UNSEEN * SIDE * SIDE), >, 0.8);
}

static gboolean are_equal(const VsTensorSet *a, const VsTensorSet *b)
{
    for (guint i = 0; i < a->tensors->len; i++) {
        const VsTensor *first = a->tensors->pdata[i], *second = b->tensors->pdata[i];

        if (memcmp(first->data, second->data, first->count * sizeof(float)) != 0)
            return FALSE;
    }
    return TRUE;
}

static void test_repeats(gconstpointer precision)
{
    g_autoptr(VsBackend) backend = vs_test_backend(precision);
    float losses[3];
    g_autoptr(VsTensorSet) first = train(backend, 2, 1, &losses[0]);
    g_autoptr(VsTensorSet) again = train(backend, 2, 1, &losses[1]);
    g_autoptr(VsTensorSet) other = train(backend, 1, 2, &losses[2]);

    g_assert_true(are_equal(first, again));
    g_assert_cmpfloat(losses[0], !=, losses[2]);
}

/* Both precisions of the device, against f32 on the CPU. */
static void assert_sees_alike(VsObservation observation, const VsTensorSet *weights, VsSize size)
{
    g_autoptr(VsImage) image = vs_test_picture(size, 1);
    g_autoptr(VsBackend) cpu = vs_test_open("cpu", "f32", &vs_alone);
    g_autoptr(VsPlanes) expected = observe(cpu, observation, weights, image);

    for (int bf16 = 0; bf16 < 2; bf16++) {
        g_autoptr(VsBackend) backend = vs_test_backend(bf16 ? "bf16" : "f32");
        g_autoptr(VsPlanes) actual = observe(backend, observation, weights, image);

        g_assert_cmpfloat(vs_test_relative_error(actual->values, expected->values,
                                                 vs_planes_pixels(actual) * (gsize)actual->depth),
                          <, bf16 ? 0.05 : 1e-4);
    }
}

static void test_segmenter_matches_cpu(void)
{
    g_autoptr(VsBackend) cpu = vs_test_open("cpu", "f32", &vs_alone);
    g_autoptr(VsBackend) device = vs_test_backend("f32");
    float expected, actual;
    g_autoptr(VsTensorSet) model = train(cpu, 1, 0, &expected);

    vs_tensor_set_free(train(device, 1, 0, &actual));
    g_assert_cmpfloat_with_epsilon(actual, expected, 1e-3);
    assert_sees_alike(vs_observe_classes, model, (VsSize){2 * SIDE, SIDE});
}

static VsValue *observe_patches(VsValue *picture, const VsTensorSet *weights, GError **error)
{
    VsStore *store = picture->graph->store;
    VsValue *layers[VS_DINO_LAYERS];

    vs_dino("net", picture, layers);
    return vs_store_load(store, vs_store_block(store, "net"), "", weights, error)
               ? layers[VS_DINO_LAYERS - 1]
               : NULL;
}

static void test_transformer_matches_cpu(void)
{
    g_autoptr(VsTensorSet) weights = vs_test_random_weights("dinov2-small");

    assert_sees_alike(observe_patches, weights, (VsSize){3 * VS_DINO_PATCH, 2 * VS_DINO_PATCH});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/segmenter/learns", test_learns);
    g_test_add_data_func("/segmenter/repeats/f32", "f32", test_repeats);
    g_test_add_data_func("/segmenter/repeats/bf16", "bf16", test_repeats);
    g_test_add_func("/segmenter/matches-cpu", test_segmenter_matches_cpu);
    g_test_add_func("/transformer/matches-cpu", test_transformer_matches_cpu);
    return g_test_run();
}
