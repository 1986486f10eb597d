#include "engine/base/error.h"
#include "engine/base/scale.h"
#include "engine/train/loader.h"
#include "tests/engine/fixture.h"

enum { SIDE = 32, PIXELS = SIDE * SIDE, CLASSES = 2, BORDER = 20, FRAMES = 6 };

typedef struct {
    gboolean labelled;
    guint broken; /* this frame cannot be read */
} Folder;

/* Inside a black border, red names the frame, and green is full where the class is 1: on the left.
 */
static gboolean load(gpointer data, guint index, VsTrainingFrame *frame, GError **error)
{
    const Folder *folder = data;
    const int side = 64 + (2 * BORDER);

    if (index == folder->broken)
        return vs_fail(error, VS_ERROR_BAD_INPUT, "broken");
    *frame = (VsTrainingFrame){.image = vs_image_new(side, side, error),
                               .mask = folder->labelled ? vs_mask_new(side, side, error) : NULL,
                               .box = {BORDER, BORDER, 64, 64}};
    for (int y = BORDER; y < side - BORDER; y++) {
        for (int x = BORDER; x < side - BORDER; x++) {
            const gsize i = ((gsize)y * side) + x;

            frame->image->pixels[3 * i] = (guint8)(100 + index);
            frame->image->pixels[(3 * i) + 1] = x < side / 2 ? 255 : 0;
            if (frame->mask)
                frame->mask->values[i] = x < side / 2 ? 1 : 255;
        }
    }
    return TRUE;
}

/* A loader, and a program that shows what the device makes of its frames. */
typedef struct {
    VsBackend *backend;
    VsSettings *settings;
    VsStore *store;
    VsProgram *program;
    VsLoader *loader;
    const float *source, *source_classes, *target_classes;
} Step;

static Step step_new(const VsTrainingData *data)
{
    Step step = {.backend = vs_test_backend("f32"),
                 .settings = vs_test_settings(data->label_classes ? "cut+mask" : "cut", "quick",
                                              "size=32x32 steps=24")};

    step.store = vs_store_new(step.backend, 0);

    g_autoptr(VsGraph) graph = vs_graph_new(step.store, VS_OPTIMIZE_ALL);
    const VsPictures pictures = vs_loader_pictures(graph, step.settings, data);

    vs_graph_output(graph, "source", pictures.source);
    vs_graph_output(graph, "source classes", pictures.source_classes);
    vs_graph_output(graph, "target classes", pictures.target_classes);
    if (pictures.lesson) {
        vs_graph_output(graph, "source labels", pictures.source_labels);
        vs_graph_output(graph, "lesson", pictures.lesson);
        vs_graph_output(graph, "lesson labels", pictures.lesson_labels);
    }
    step.program = vs_test_compile(graph);
    step.loader = vs_loader_new(step.backend, step.settings, data);
    step.source = vs_program_output(step.program, "source");
    step.source_classes = vs_program_output(step.program, "source classes");
    step.target_classes = vs_program_output(step.program, "target classes");
    return step;
}

static void step_clear(Step *step)
{
    vs_loader_free(step->loader);
    vs_program_free(step->program);
    vs_store_free(step->store);
    vs_settings_free(step->settings);
    vs_backend_free(step->backend);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Step, step_clear)

static gboolean fill(const Step *step, int number, GError **error)
{
    return vs_loader_fill(step->loader, number, step->program, error) &&
           vs_program_run(step->program, error);
}

static void test_crops(void)
{
    Folder folder = {TRUE, G_MAXUINT};
    const VsTrainingData data = {
        .source = {FRAMES, load, &folder}, .target = {2, load, &folder}, .shared_classes = CLASSES};
    g_auto(Step) step = step_new(&data);
    int seen[FRAMES] = {0};
    int mirrored = 0;

    for (int number = 0; number < 24; number++) {
        g_assert_true(fill(&step, number, NULL));

        const int frame = vs_value_to_level(step.source[0]) - 100;

        g_assert_cmpint(seen[frame]++, ==, number / FRAMES);
        mirrored += step.source[1] < 0.0F;
        for (gsize i = 0; i < PIXELS; i++) {
            g_assert_cmpint(vs_value_to_level(step.source[3 * i]), ==, 100 + frame);
            g_assert_cmpfloat(step.source_classes[CLASSES * i], ==, 0.0F);
            g_assert_cmpfloat(step.source_classes[(CLASSES * i) + 1], ==,
                              step.source[(3 * i) + 1] > 0.0F);
        }
    }
    g_assert_true(mirrored > 4 && mirrored < 20);
}

static void test_one_sided_masks_are_hidden(void)
{
    Folder labelled = {TRUE, G_MAXUINT};
    Folder bare = {FALSE, G_MAXUINT};
    const VsTrainingData data = {
        .source = {1, load, &labelled}, .target = {1, load, &bare}, .shared_classes = CLASSES};
    g_auto(Step) step = step_new(&data);

    g_assert_true(fill(&step, 0, NULL));
    for (int i = 0; i < CLASSES * PIXELS; i++)
        g_assert_true(step.source_classes[i] == 0.0F && step.target_classes[i] == 0.0F);
}

static void assert_labels_fit(const float *picture, const float *labels)
{
    for (gsize i = 0; i < PIXELS; i++)
        g_assert_cmpfloat(labels[(CLASSES * i) + 1], ==, picture[(3 * i) + 1] > 0.0F);
}

/* Though the step's real frame has no mask, +mask gets the source's, and a real frame with one. */
static void test_few_real_masks(void)
{
    Folder labelled = {TRUE, G_MAXUINT};
    Folder bare = {FALSE, G_MAXUINT};
    const VsTrainingData data = {
        {FRAMES, load, &labelled}, {9, load, &bare}, CLASSES, CLASSES, {2, load, &labelled}, {0}};
    g_auto(Step) step = step_new(&data);
    guint lessons = 0;

    for (int number = 0; number < 12; number++) {
        g_assert_true(fill(&step, number, NULL));

        const float *lesson = vs_program_output(step.program, "lesson");

        assert_labels_fit(step.source, vs_program_output(step.program, "source labels"));
        assert_labels_fit(lesson, vs_program_output(step.program, "lesson labels"));
        lessons |= 1U << (vs_value_to_level(lesson[0]) - 100);
        for (int i = 0; i < CLASSES * PIXELS; i++)
            g_assert_cmpfloat(step.source_classes[i], ==, 0.0F);
    }
    g_assert_cmpuint(lessons, ==, 3);
}

static void test_unreadable_frame(void)
{
    Folder folder = {TRUE, 0};
    Folder whole = {TRUE, G_MAXUINT};
    const VsTrainingData data = {
        .source = {1, load, &folder}, .target = {1, load, &whole}, .shared_classes = CLASSES};
    g_auto(Step) step = step_new(&data);
    g_autoptr(GError) error = NULL;

    g_assert_false(fill(&step, 0, &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
    folder.broken = G_MAXUINT;
    g_assert_true(fill(&step, 0, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/loader/crops", test_crops);
    g_test_add_func("/loader/one-sided-masks", test_one_sided_masks_are_hidden);
    g_test_add_func("/loader/few-real-masks", test_few_real_masks);
    g_test_add_func("/loader/unreadable-frame", test_unreadable_frame);
    return g_test_run();
}
