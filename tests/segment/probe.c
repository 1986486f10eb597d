/* Runs one of the engine's networks in f32 for tests/crosscheck, which compares with PyTorch:
 *
 *     probe resnet0..3|dino0..11|deeplab|step WEIGHTS PICTURE OUT
 *
 * OUT is a safetensors file. The trainer is included for the random inputs that its step drew. */
#include "engine/backends/device.h"
#include "engine/media/image-file.h"
#include "engine/media/weights.h"
#include "engine/nets/dino.h"
#include "engine/segment/trainer.c" /* NOLINT(bugprone-suspicious-include) */

enum { CLASSES = 4 };

static int layer;

static VsValue *observe_resnet(VsValue *picture, const VsTensorSet *weights, GError **error)
{
    const VsResNet resnet = {{"net", FALSE, VS_NORM_EPSILON}, vs_resnet_depth(weights, ""), FALSE};
    VsValue *stages[VS_RESNET_STAGES];

    vs_resnet(&resnet, picture, stages);
    return vs_normed_load(picture->graph->store, "net", "", weights, error) ? stages[layer] : NULL;
}

static VsValue *observe_dino(VsValue *picture, const VsTensorSet *weights, GError **error)
{
    VsValue *layers[VS_DINO_LAYERS];

    vs_dino("net", picture, layers);
    return vs_normed_load(picture->graph->store, "net", "", weights, error) ? layers[layer] : NULL;
}

static float *add(VsTensorSet *set, const char *name, gsize count)
{
    return vs_tensor_set_add(set, name, 1, (gint64[]){(gint64)count}, NULL)->data;
}

static VsTensorSet *look(VsBackend *backend, VsObservation observation, const VsTensorSet *weights,
                         const VsImage *image, GError **error)
{
    g_autoptr(VsObserver) observer = vs_observer_new(backend, observation, weights,
                                                     (VsSize){image->width, image->height}, error);
    g_autoptr(VsPlanes) planes = observer ? vs_observer_run(observer, image, error) : NULL;

    if (!planes)
        return NULL;

    VsTensorSet *result = vs_tensor_set_new();
    const gint64 dims[] = {planes->height, planes->width, planes->depth};
    const VsTensor *out = vs_tensor_set_add(result, "out", 3, dims, NULL);

    memcpy(out->data, planes->values, out->count * sizeof(float));
    return result;
}

/* Classes follow the red level, and the brightest pixels have none. */
static gboolean load_picture(gpointer data, G_GNUC_UNUSED guint index, VsTrainingFrame *frame,
                             GError **error)
{
    VsImage *image = data;

    *frame = (VsTrainingFrame){vs_image_ref(image),
                               vs_mask_new(image->width, image->height, error),
                               {0, 0, image->width, image->height}};
    for (gsize i = 0; i < (gsize)image->width * (gsize)image->height; i++)
        frame->mask->values[i] = image->pixels[3 * i] / 45U;
    return TRUE;
}

/* The model after one step, with that step's loss and inputs under "step.". */
static VsTensorSet *step(VsBackend *backend, const VsTensorSet *start, VsImage *image,
                         GError **error)
{
    VsSegmenterPlan plan = vs_segmenter_plan(CLASSES, (VsSize){image->width, image->height});
    float loss;

    plan.size = (VsSize){image->width, image->height};

    g_autoptr(VsSegmenterTrainer) trainer =
        vs_segmenter_trainer_new(backend, &plan, start, &(VsDomain){1, load_picture, image}, error);
    VsTensorSet *result = trainer && vs_segmenter_trainer_step(trainer, &loss, error)
                              ? vs_segmenter_trainer_model(trainer, error)
                              : NULL;

    if (!result)
        return NULL;

    const gsize bytes = 4 * (gsize)plan.batch * (gsize)image->width * (gsize)image->height;
    const guint8 *pixels = vs_program_input(trainer->program, "pixels");
    float *levels = add(result, "step.pixels", bytes);

    for (gsize i = 0; i < bytes; i++)
        levels[i] = pixels[i];
    memcpy(add(result, "step.dropout", trainer->dropout_count),
           vs_program_input(trainer->program, VS_DEEPLAB_DROPOUT),
           trainer->dropout_count * sizeof(float));
    *add(result, "step.rate", 1) = *(float *)vs_program_input(trainer->program, "rate");
    *add(result, "step.loss", 1) = loss;
    return result;
}

static VsTensorSet *probe(VsBackend *backend, const char *what, const VsTensorSet *weights,
                          VsImage *image, GError **error)
{
    layer = (int)g_ascii_strtoll(what + strcspn(what, "0123456789"), NULL, 10);
    if (g_str_equal(what, "step"))
        return step(backend, weights, image, error);
    if (g_str_equal(what, "deeplab"))
        return look(backend, vs_observe_classes, weights, image, error);
    return look(backend, g_str_has_prefix(what, "dino") ? observe_dino : observe_resnet, weights,
                image, error);
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 5);

    g_autoptr(GError) error = NULL;
    g_autoptr(VsBackend) backend = vs_backend_open("cpu", "f32", &vs_alone, &error);
    g_autoptr(VsTensorSet) weights = backend ? vs_weights_read(argv[2], &error) : NULL;
    g_autoptr(VsImage) image = weights ? vs_image_read(argv[3], &error) : NULL;
    g_autoptr(VsTensorSet) result = image ? probe(backend, argv[1], weights, image, &error) : NULL;

    if (result && vs_weights_write(result, argv[4], &error))
        return 0;
    g_printerr("%s\n", error->message);
    return 1;
}
