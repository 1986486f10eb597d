/* The arithmetic of the direction to-virtual, against closed forms. */
#include "app/evaluate/cases.h"
#include "engine/base/random.h"
#include "engine/metrics/fidelity.h"
#include "engine/metrics/significance.h"
#include "engine/retrieve/rings.h"
#include "engine/segment/depth.h"
#include "tests/navigate/ward.h"
#include "tests/support/stand-ins.h"

#include <math.h>

enum { SIDE = 32 };

static VsImage *flat(int side, guint8 level)
{
    VsImage *image = vs_image_new(side, side, NULL);

    memset(image->pixels, level, (gsize)side * side * 3);
    return image;
}

static VsPlanes *planes_of(const float *values, int count, int depth)
{
    VsPlanes *planes = vs_planes_new((VsSize){count, 1}, depth);

    memcpy(planes->values, values, sizeof(float) * count * depth);
    return planes;
}

static void test_pictures(void)
{
    g_autoptr(VsImage) dark = flat(SIDE, 10);
    g_autoptr(VsImage) bright = flat(SIDE, 250);
    g_autoptr(VsImage) tiny = flat(10, 0);
    const double c1 = 2.55 * 2.55;

    /* Arithmetic that wraps at 8 bits would give far more. */
    g_assert_cmpfloat_with_epsilon(vs_psnr(dark, bright), 20 * log10(255.0 / 240), 1e-12);
    g_assert_cmpfloat(vs_psnr(dark, dark), ==, VS_HIGHEST_PSNR);
    g_assert_cmpfloat_with_epsilon(vs_ssim(dark, bright), (5000 + c1) / (62600 + c1), 1e-9);
    g_assert_true(isnan(vs_ssim(tiny, tiny)));
}

static void test_maps(void)
{
    g_autoptr(VsPlanes) truth = planes_of((float[]){10, 0, 20}, 3, 1);
    g_autoptr(VsPlanes) estimate = planes_of((float[]){13, 99, 16}, 3, 1);
    g_autoptr(VsPlanes) unknown = planes_of((float[]){0, 0, 0}, 3, 1);
    g_autoptr(VsPlanes) a = planes_of((float[]){1, 0, 1, 0, 1, 0, 0, 0}, 4, 2);
    g_autoptr(VsPlanes) b = planes_of((float[]){5, 0, 0, 2, -1, 0, 0, 0}, 4, 2);
    const VsDepthError miss = vs_depth_error(estimate, truth);

    g_assert_cmpfloat_with_epsilon(miss.abs_rel, (0.3 + 0.2) / 2, 1e-12);
    g_assert_cmpfloat_with_epsilon(miss.sq_rel, (0.9 + 0.8) / 2, 1e-12);
    g_assert_cmpfloat_with_epsilon(miss.rmse, sqrt(12.5), 1e-12);
    g_assert_true(isnan(vs_depth_error(estimate, unknown).rmse));
    g_assert_cmpfloat_with_epsilon(vs_feature_shift(a, b), (0 + 1 + 2 + 0) / 4.0, 1e-12);
}

static void test_statistics(void)
{
    double many[40];

    g_assert_cmpfloat(vs_sign_flip_test((double[]){1, 2, 3, 4}, 4, 0), ==, 2.0 / 16);
    g_assert_cmpfloat(vs_sign_flip_test((double[]){-1, 2, 3, 4}, 4, 0), ==, 4.0 / 16);
    g_assert_cmpfloat(vs_sign_flip_test((double[]){0, 0, 0}, 3, 0), ==, 1);
    g_assert_true(isnan(vs_sign_flip_test((double[]){1}, 1, 0)));
    /* With equal sizes it is the binomial test: 26 or more of 40, on either side. */
    for (guint i = 0; i < G_N_ELEMENTS(many); i++)
        many[i] = i < 26 ? 0.1 : -0.1;
    g_assert_cmpfloat_with_epsilon(vs_sign_flip_test(many, 40, 0), 0.080690, 0.004);

    g_assert_cmpfloat_with_epsilon(
        vs_rank_correlation((double[]){1, 2, 3, 40}, (double[]){9, 5, 5, -7}, 4), -sqrt(0.9),
        1e-12);
    g_assert_true(isnan(vs_rank_correlation((double[]){1, 2}, (double[]){3, 3}, 2)));
}

enum { FRAMES = 240 };

/* Cuts `count` frames of one video, which `list` then holds. With a `step` in mm they are posed. */
static guint cut(VsCase *list, guint count, double step)
{
    static VsFrame frames[FRAMES];
    static double poses[FRAMES][VS_POSE_NUMBERS];
    VsCases cases = {list, .count = count};

    for (guint i = 0; i < count; i++) {
        poses[i][3] = i * step;
        frames[i] = (VsFrame){.image_path = (char *)text_of("/%u.png", i),
                              .group = (char *)"video",
                              .pose = step > 0 ? poses[i] : NULL};
        list[i] = (VsCase){.frame = &frames[i]};
    }
    vs_cases_cut(&cases);
    return cases.stretches;
}

static void test_stretches(void)
{
    VsCase list[FRAMES];

    g_assert_cmpuint(cut(list, 15, 0), ==, 1);
    g_assert_cmpuint(cut(list, 24, 0), ==, 3);
    g_assert_cmpuint(cut(list, FRAMES, 0.2), ==, 4);
    g_assert_cmpuint(cut(list, FRAMES, 1), ==, 12);
    for (guint i = 0; i < FRAMES; i++)
        g_assert_cmpuint(list[i].stretch, ==, i / 20);

    /* Ten corruptions of a path are no longer than the path. */
    VsCases copies = {list, .count = FRAMES};

    for (guint i = 0; i < FRAMES; i++)
        list[i].partner = list[i % 24].frame;
    vs_cases_cut(&copies);
    g_assert_cmpuint(copies.stretches, ==, 2);
}

/* Two equally good runs, whose differences at neighbouring frames correlate by 0.8. */
static void test_false_alarms(void)
{
    enum { TRIALS = 400 };
    VsCase list[FRAMES];
    const guint stretches = cut(list, FRAMES, 1);
    guint by_stretch = 0, by_frame = 0;

    for (guint trial = 0; trial < TRIALS; trial++) {
        VsRandom random = vs_random_stream(0, trial, "differences");
        double sums[FRAMES] = {0}, difference = 0, sum = 0, squares = 0;

        for (guint i = 0; i < FRAMES; i++) {
            difference = (0.8 * difference) + (double)vs_random_normal(&random);
            sums[list[i].stretch] += difference;
            sum += difference;
            squares += difference * difference;
        }
        by_stretch += vs_sign_flip_test(sums, stretches, 0) < 0.05;
        by_frame += fabs(sum) > 1.96 * sqrt(squares);
    }
    g_test_message("False alarms in %d: %u, and %u by frames", TRIALS, by_stretch, by_frame);
    g_assert_cmpuint(by_stretch, <, TRIALS / 10);
    g_assert_cmpuint(by_frame, >, TRIALS * 4 / 10);
}

/* An opening at `centre`, with a second one beside it at `turn`. */
static VsRings rings_of_fork(double centre, double turn, double light)
{
    enum { WIDTH = 96 };
    g_autoptr(VsImage) image = flat(WIDTH, 0);
    VsRings rings;

    for (gsize i = 0; i < (gsize)WIDTH * WIDTH; i++) {
        const double x = (double)(i % WIDTH) - centre, y = floor((double)i / WIDTH) - centre;
        const double second = hypot(x - (14 * cos(turn)), y - (14 * sin(turn)));
        const double level =
            1 - (0.6 * exp(-pow(hypot(x, y) / 12, 2))) - (0.3 * exp(-pow(second / 6, 2)));

        memset(image->pixels + (3 * i), (int)(light * level), 3);
    }
    g_assert_true(vs_rings_of(image, (VsBox){0, 0, WIDTH, WIDTH}, &rings, NULL));
    return rings;
}

static void test_rings(void)
{
    const VsRings first = rings_of_fork(48, 0, 250);
    const VsRings moved = rings_of_fork(39, G_PI / 3, 120);
    const VsRings black = rings_of_fork(48, 0, 0);
    double turn;

    g_assert_cmpfloat_with_epsilon(vs_rings_match(&first, &first, &turn), 1, 1e-5);
    g_assert_cmpfloat(vs_rings_match(&first, &moved, &turn), >, 0.99);
    g_assert_cmpfloat_with_epsilon(turn, G_PI / 3, 1e-9);
    g_assert_cmpfloat(vs_rings_match(&first, &black, &turn), ==, 0);
}

/* Left and right lie at other depths. Green tells it, against red, and the top has no truth. */
static VsPlanes *walls(guint index, VsImage *image)
{
    static const float depths[] = {8, 60};
    VsPlanes *depth = vs_planes_new((VsSize){SIDE, SIDE}, 1);

    for (guint i = 0; i < SIDE * SIDE; i++) {
        const guint far = index >> (i % SIDE >= SIDE / 2) & 1;

        depth->values[i] = i / SIDE < 8 ? 0 : depths[far];
        image->pixels[(3 * i) + far] = 200;
    }
    return depth;
}

static gboolean load_walls(G_GNUC_UNUSED gpointer data, guint index, VsTrainingFrame *frame,
                           GError **error)
{
    VsImage *image = flat(SIDE, 40);
    g_autoptr(VsPlanes) depth = walls(index, image);

    *frame = (VsTrainingFrame){
        image, vs_depth_levels(depth, (VsSize){SIDE, SIDE}, error), {0, 0, SIDE, SIDE}};
    return TRUE;
}

static void test_depth_is_learnt(void)
{
    const VsSize size = {SIDE, SIDE};
    const VsDomain frames = {4, load_walls, NULL};
    g_autoptr(VsBackend) backend = vs_backend_open("cpu", "f32", &vs_alone, NULL);
    g_autoptr(VsTensorSet) start = vs_test_random_weights("resnet18");
    VsSegmenterPlan plan = vs_depth_plan(size);
    float loss;

    plan.size = size;
    plan.batch = 4;
    plan.steps = 60;

    g_autoptr(VsSegmenterTrainer) trainer =
        vs_segmenter_trainer_new(backend, &plan, start, &frames, NULL);

    for (int i = 0; i < plan.steps; i++)
        g_assert_true(vs_segmenter_trainer_step(trainer, &loss, NULL));

    g_autoptr(VsTensorSet) model = vs_segmenter_trainer_model(trainer, NULL);
    g_autoptr(VsObserver) net = vs_observer_new(backend, vs_observe_log_depth, model, size, NULL);
    g_autoptr(VsImage) image = flat(SIDE, 40);
    g_autoptr(VsPlanes) truth = walls(1, image);
    g_autoptr(VsPlanes) log_depth = vs_observer_run(net, image, NULL);
    g_autoptr(VsPlanes) estimate = vs_depth_from_log(log_depth, size);

    g_test_message("AbsRel: %.3f", vs_depth_error(estimate, truth).abs_rel);
    /* The best constant has 0.43. */
    g_assert_cmpfloat(vs_depth_error(estimate, truth).abs_rel, <, 0.3);
    g_assert_false(vs_segmenter_size(model, &plan.size, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/measures/pictures", test_pictures);
    g_test_add_func("/measures/maps", test_maps);
    g_test_add_func("/measures/statistics", test_statistics);
    g_test_add_func("/measures/stretches", test_stretches);
    g_test_add_func("/measures/false-alarms", test_false_alarms);
    g_test_add_func("/measures/rings", test_rings);
    g_test_add_func("/measures/depth-is-learnt", test_depth_is_learnt);
    return g_test_run();
}
