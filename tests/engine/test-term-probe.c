/* The terms' gradients, against what real steps leave in Adam's first moment. */
#include "engine/losses/losses.h"
#include "engine/train/term-probe.h"
#include "tests/engine/fixture.h"
#include "tests/support/stand-ins.h"

#include <math.h>

#define SMALL "size=32x32 generator_width=4 generator_blocks=4 discriminator_width=4"
/* The rate is 0, so the generator meets the networks that the probe saw. Past its end, a run
 * crops without enlarging. */
#define STILL SMALL " learning_rate=0 steps=1 discriminator_norm=instance"

/* One frame for each domain, of the training size, which mirroring leaves as it is. */
static gboolean load_even(gpointer seed, G_GNUC_UNUSED guint index, VsTrainingFrame *frame,
                          G_GNUC_UNUSED GError **error)
{
    enum { SIDE = 32 };

    *frame =
        (VsTrainingFrame){.image = vs_test_picture((VsSize){SIDE, SIDE}, GPOINTER_TO_UINT(seed)),
                          .mask = vs_mask_new(SIDE, SIDE, NULL),
                          .box = {0, 0, SIDE, SIDE}};
    for (gsize i = 0; i < (gsize)SIDE * SIDE; i++) {
        const gsize x = i % SIDE;

        frame->mask->values[i] = i / SIDE > SIDE / 2;
        if (x >= SIDE / 2)
            memcpy(frame->image->pixels + (3 * i),
                   frame->image->pixels + (3 * (i - x + SIDE - 1 - x)), 3);
    }
    return TRUE;
}

static const VsTrainingData even_data = {.source = {1, load_even, GUINT_TO_POINTER(1)},
                                         .target = {1, load_even, GUINT_TO_POINTER(8)},
                                         .shared_classes = 2,
                                         .label_classes = 2,
                                         .lessons = {1, load_even, GUINT_TO_POINTER(8)},
                                         .clean = {1, load_even, GUINT_TO_POINTER(5)}};

static VsTermProbe *probe_of(VsTrainer *trainer, const VsTrainingData *data)
{
    g_autoptr(GError) error = NULL;
    VsTermProbe *probe = vs_trainer_term_probe(trainer, data, 4, &error);

    g_assert_no_error(error);
    return probe;
}

static VsProbeReading *read_now(VsTermProbe *probe, VsTrainer *trainer)
{
    g_autoptr(GError) error = NULL;
    VsProbeReading *reading = vs_term_probe_read(probe, vs_trainer_steps_done(trainer), 4, &error);

    g_assert_no_error(error);
    return reading;
}

static const VsTermReading *term_of(const VsProbeReading *reading, const char *name)
{
    for (guint i = 0; i < reading->terms->len; i++) {
        if (g_str_equal(g_array_index(reading->terms, VsTermReading, i).name, name))
            return &g_array_index(reading->terms, VsTermReading, i);
    }
    return NULL;
}

static void change(VsTrainer *trainer, const char *name, const char *text)
{
    g_assert_true(vs_trainer_change(trainer, name, text, NULL));
}

/* Makes a step from `start`. Adam's mean becomes half of what it was plus half the gradient. */
static double length_of_step(VsTrainer *trainer, const VsTensorSet *start)
{
    gboolean exact = FALSE;
    double sum = 0;

    g_assert_true(vs_trainer_restore(trainer, start, &exact, NULL));
    vs_test_train(trainer, 1);

    g_autoptr(VsTensorSet) after = vs_trainer_checkpoint(trainer, NULL);

    for (guint i = 0; i < after->tensors->len; i++) {
        const VsTensor *mean = after->tensors->pdata[i];
        const VsTensor *before = vs_tensor_set_find(start, mean->name);

        for (gsize k = 0; g_str_has_prefix(mean->name, "G_mean.") && k < mean->count; k++)
            sum += pow((2.0 * mean->data[k]) - before->data[k], 2);
    }
    return sqrt(sum);
}

static VsTrainer *trainer_of(VsBackend *backend, const VsSettings *settings,
                             const VsTrainingData *data)
{
    VsTrainer *trainer = vs_test_trainer(backend, settings, data);
    const char *network = vs_settings_feature_network(settings);
    g_autoptr(VsTensorSet) weights = network ? vs_test_random_weights(network) : NULL;

    if (weights)
        g_assert_true(vs_trainer_load_features(trainer, weights, NULL));
    return trainer;
}

static void test_terms_add_up(gconstpointer method)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(method, "quick", STILL);
    g_autoptr(VsTrainer) trainer = trainer_of(backend, settings, &even_data);
    g_autoptr(VsTermProbe) probe = probe_of(trainer, &even_data);

    vs_test_train(trainer, 1);

    g_autoptr(VsTensorSet) start = vs_trainer_checkpoint(trainer, NULL);
    g_autoptr(VsProbeReading) reading = read_now(probe, trainer);
    g_autoptr(VsTensorSet) after = vs_trainer_checkpoint(trainer, NULL);

    for (guint i = 0; i < start->tensors->len; i++) {
        const VsTensor *was = start->tensors->pdata[i], *is = after->tensors->pdata[i];

        g_assert_cmpmem(is->data, is->count * sizeof(float), was->data, was->count * sizeof(float));
    }
    g_assert_cmpfloat(reading->total, >, 0);
    g_assert_cmpfloat_with_epsilon(length_of_step(trainer, start) / reading->total, 1, 1e-3);
    g_assert_nonnull(term_of(reading, "gan")->maps);
}

static void test_each_term_is_its_own_step(void)
{
    static const char *const weights[] = {"lambda_gan", "lambda_nce", "lambda_ss"};
    static const char *const names[] = {"gan", "nce", "ss"};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings("fastcut+ss", "quick", STILL " batch=2");
    g_autoptr(VsTrainer) trainer = trainer_of(backend, settings, &even_data);
    g_autoptr(VsTermProbe) probe = probe_of(trainer, &even_data);

    vs_test_train(trainer, 1);

    g_autoptr(VsTensorSet) start = vs_trainer_checkpoint(trainer, NULL);
    g_autoptr(VsProbeReading) reading = read_now(probe, trainer);

    g_assert_cmpuint(reading->terms->len, ==, G_N_ELEMENTS(names));
    for (guint alone = 0; alone < G_N_ELEMENTS(names); alone++) {
        for (guint i = 0; i < G_N_ELEMENTS(weights); i++)
            change(trainer, weights[i], i == alone ? vs_settings_text(settings, weights[i]) : "0");
        g_assert_cmpstr(term_of(reading, names[alone])->weight, ==, weights[alone]);
        g_assert_cmpfloat_with_epsilon(
            length_of_step(trainer, start) / term_of(reading, names[alone])->norm, 1, 1e-3);
    }
}

static void test_live_weights_count(gconstpointer precision)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend(precision);
    g_autoptr(VsSettings) settings = vs_test_settings("constructs", "quick", SMALL);
    g_autoptr(VsTrainer) trainer = trainer_of(backend, settings, &data);
    g_autoptr(VsTermProbe) probe = probe_of(trainer, &data);
    g_autoptr(VsProbeReading) before = read_now(probe, trainer);

    change(trainer, "lambda_ss", "10");
    change(trainer, "lambda_gan", "0");

    g_autoptr(VsProbeReading) after = read_now(probe, trainer);

    g_assert_cmpfloat_with_epsilon(term_of(after, "ss")->norm / term_of(before, "ss")->norm, 2,
                                   1e-5);
    g_assert_cmpfloat(term_of(before, "gan")->norm, >, 0);
    g_assert_cmpfloat(term_of(after, "gan")->norm, ==, 0);
    g_assert_cmpfloat(term_of(after, "nce")->norm, ==, term_of(before, "nce")->norm);
    g_assert_null(term_of(after, "nce_identity")->maps);
}

static void test_training_keeps_its_bits(gconstpointer method)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(method, "quick", SMALL " batch=3");
    g_autoptr(VsTrainer) plain = trainer_of(backend, settings, &data);
    g_autoptr(VsTrainer) probed = trainer_of(backend, settings, &data);
    g_autoptr(VsTermProbe) probe = probe_of(probed, &data);

    vs_test_train(plain, 3);
    for (int step = 0; step < 3; step++) {
        g_autoptr(VsProbeReading) reading = read_now(probe, probed);

        g_assert_cmpuint(term_of(reading, "gan")->maps->len, ==, 4);
        vs_test_train(probed, 1);
    }
    vs_test_assert_same_state(plain, probed);
}

static void test_only_the_generators_terms(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings("cyclegan", "quick", SMALL);
    g_autoptr(VsTrainer) trainer = trainer_of(backend, settings, &even_data);
    g_autoptr(VsTermProbe) probe = probe_of(trainer, &even_data);
    g_autoptr(VsProbeReading) reading = read_now(probe, trainer);
    g_autoptr(GString) found = g_string_new(NULL);

    for (guint i = 0; i < reading->terms->len; i++) {
        const VsTermReading *term = &g_array_index(reading->terms, VsTermReading, i);

        g_string_append_printf(found, "%s%s ", term->name, term->maps ? "(map)" : "");
    }
    g_assert_cmpstr(found->str, ==, "gan(map) cycle(map) cycle_back identity ");
}

enum { MAP_SIDE = 48 };

/* Twice as wide as the training size. */
static gboolean load_wide(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED guint index,
                          VsTrainingFrame *frame, G_GNUC_UNUSED GError **error)
{
    *frame = (VsTrainingFrame){.image = vs_test_picture((VsSize){2 * MAP_SIDE, MAP_SIDE}, 1),
                               .box = {0, 0, 2 * MAP_SIDE, MAP_SIDE}};
    return TRUE;
}

/* The gradient of +ss for an offset that is added to the translation of that frame's middle. */
static VsPlanes *push_of_ss(VsBackend *backend, const VsSettings *settings)
{
    const VsShape shape = {1, MAP_SIDE, MAP_SIDE, 3};
    const VsGenerator generator = vs_generator_of(settings);
    g_autoptr(VsImage) image = vs_test_picture((VsSize){2 * MAP_SIDE, MAP_SIDE}, 1);
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *source = vs_graph_input(graph, "source", shape, VS_F32);
    VsValue *offset = vs_graph_state(graph, "T.offset", (VsStateSpec){.shape = shape});
    VsValue *moved = vs_add(vs_generate(&generator, source), offset);

    vs_graph_differentiate(
        graph, vs_ms_ssim(vs_mean_channels(source), vs_mean_channels(moved), VS_SSIM_LAB),
        (const char *[]){"T", NULL});
    vs_graph_output(graph, "push", vs_graph_take_gradient(graph, vs_store_block(store, "T")));

    g_autoptr(VsProgram) program = vs_test_compile(graph);
    float *input = vs_program_input(program, "source");
    VsPlanes *push = vs_planes_new((VsSize){MAP_SIDE, MAP_SIDE}, 1);

    for (gsize i = 0; i < vs_shape_count(shape); i++) {
        const gsize row = i / 3 / MAP_SIDE;
        const guint8 level = image->pixels[i + (3 * ((row * MAP_SIDE) + (MAP_SIDE / 2)))];

        input[i] = ((float)level / 127.5F) - 1;
    }
    vs_test_run(program);
    for (gsize i = 0; i < vs_planes_pixels(push); i++) {
        const float *color = vs_program_output(program, "push") + (3 * i);

        push->values[i] = (float)vs_settings_number(settings, "lambda_ss") *
                          hypotf(hypotf(color[0], color[1]), color[2]);
    }
    return push;
}

static void test_map_shows_where(void)
{
    enum { MARGIN = 4 }; /* in which the two blurs treat the edge differently */
    const VsTrainingData data = {.source = {1, load_wide, NULL}, .target = {1, load_wide, NULL}};
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings("constructs", "quick", SMALL " size=48x48");
    g_autoptr(VsTrainer) trainer = trainer_of(backend, settings, &data);
    g_autoptr(VsTermProbe) probe = probe_of(trainer, &data);
    g_autoptr(VsProbeReading) reading = read_now(probe, trainer);
    g_autoptr(VsPlanes) expected = push_of_ss(backend, settings);
    const VsPlanes *map = term_of(reading, "ss")->maps->pdata[0];

    vs_planes_blur(expected, 1);
    g_assert_cmpint(map->width, ==, 2L * MAP_SIDE);
    g_assert_cmpint(map->height, ==, MAP_SIDE);
    for (int i = 0; i < map->width * map->height; i++) {
        const int x = (i % map->width) - (MAP_SIDE / 2), y = i / map->width;

        g_assert_cmpint(isnan(map->values[i]) != 0, ==, x < 0 || x >= MAP_SIDE);
        if (MIN(x, y) >= MARGIN && MAX(x, y) < MAP_SIDE - MARGIN)
            g_assert_cmpfloat_with_epsilon(map->values[i] / expected->values[(y * MAP_SIDE) + x], 1,
                                           0.01);
    }
}

static VsGraph *translating(VsStore *store, const VsSettings *settings, int side)
{
    const VsGenerator generator = vs_generator_of(settings);
    VsGraph *graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *picture = vs_graph_input(graph, "in", (VsShape){1, side, side, 3}, VS_F32);

    vs_graph_output(graph, "out", vs_generate(&generator, picture));
    return graph;
}

/* The lenders have room for nothing, for a part, and for all of it. */
static void test_borrowed_memory_changes_nothing(void)
{
    enum { SIDE = 32, VALUES = 3 * SIDE * SIDE };
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(NULL, "quick", SMALL);
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = translating(store, settings, SIDE);
    g_autoptr(VsProgram) alone = vs_test_compile(graph);
    gboolean was_split = FALSE;

    vs_test_fill(vs_program_input(alone, "in"), VALUES, 0.5F, 1);
    vs_test_run(alone);
    for (int side = 8; side <= 2 * SIDE; side += 8) {
        g_autoptr(VsGraph) other = translating(store, settings, side);

        vs_blend_into(vs_graph_state(other, "T.one", (VsStateSpec){.shape = VS_SCALAR}),
                      vs_constant(other, 1), NULL);

        g_autoptr(VsProgram) lender = vs_test_compile(other);
        g_autoptr(VsProgram) borrower = vs_program_compile_within(graph, lender, NULL);

        vs_test_fill(vs_program_input(borrower, "in"), VALUES, 0.5F, 1);
        vs_test_run(lender);
        vs_test_run(borrower);
        g_assert_cmpmem(vs_program_output(borrower, "out"), VALUES * sizeof(float),
                        vs_program_output(alone, "out"), VALUES * sizeof(float));
        was_split |= vs_program_arena_bytes(borrower) > 0 &&
                     vs_program_arena_bytes(borrower) < vs_program_arena_bytes(alone) / 2;
    }
    g_assert_true(was_split);
}

static guint64 allocated;
static void *(*allocate)(VsBackend *self, gsize bytes, GError **error);

static void *allocate_and_count(VsBackend *self, gsize bytes, GError **error)
{
    allocated += bytes;
    return allocate(self, bytes, error);
}

/* Nothing is run, so the memory is never touched. */
static void test_paper_needs_little_more_memory(void)
{
    const VsTrainingData data = vs_test_data();
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsSettings) settings = vs_test_settings(
        "constructs", "paper", g_test_slow() ? "size=512x256" : "size=128x64 generator_width=16");

    allocate = backend->allocate;
    backend->allocate = allocate_and_count;

    g_autoptr(VsTrainer) trainer = trainer_of(backend, settings, &data);
    const guint64 of_step = allocated;
    g_autoptr(VsTermProbe) probe = probe_of(trainer, &data);

    g_test_message("The step takes %.1f MB, and the probe %.1f MB more", (double)of_step / 1e6,
                   (double)(allocated - of_step) / 1e6);
    g_assert_cmpuint(allocated - of_step, <, of_step / 10);
}

int main(int argc, char **argv)
{
    static const char *const with_state[] = {"constructs", "cyclegan", "distancegan", "negcut"};
    gsize methods = 0, terms = 0;
    const VsMethod *method = vs_method_table(&methods);
    const VsTerm *term = vs_term_table(&terms);
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);

    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < methods + terms; i++) {
        g_autofree char *name = i < methods
                                    ? g_strdup(method[i].about.name)
                                    : g_strconcat("fastcut+", term[i - methods].about.name, NULL);
        g_autofree char *path = g_strconcat("/term-probe/terms-add-up/", name, NULL);

        g_test_add_data_func(path, g_string_chunk_insert(names, name), test_terms_add_up);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(with_state); i++) {
        g_autofree char *path =
            g_strconcat("/term-probe/training-keeps-its-bits/", with_state[i], NULL);

        g_test_add_data_func(path, with_state[i], test_training_keeps_its_bits);
    }
    g_test_add_func("/term-probe/each-term-is-its-own-step", test_each_term_is_its_own_step);
    g_test_add_data_func("/term-probe/live-weights-count/f32", "f32", test_live_weights_count);
    g_test_add_data_func("/term-probe/live-weights-count/bf16", "bf16", test_live_weights_count);
    g_test_add_func("/term-probe/only-the-generators-terms", test_only_the_generators_terms);
    g_test_add_func("/term-probe/borrowed-memory", test_borrowed_memory_changes_nothing);
    g_test_add_func("/term-probe/map-shows-where", test_map_shows_where);
    g_test_add_func("/term-probe/paper-needs-little-more-memory",
                    test_paper_needs_little_more_memory);
    return g_test_run();
}
