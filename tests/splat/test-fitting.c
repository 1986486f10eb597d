#include "engine/splat/densify.h"
#include "engine/splat/fitter.h"
#include "engine/splat/losses.h"
#include "engine/splat/rectify.h"
#include "engine/splat/restyler.h"
#include "engine/splat/seed.h"
#include "tests/engine/fixture.h"
#include "tests/splat/tube.h"
#include "tests/support/stand-ins.h"

#include <math.h>

enum { UNSEEN = 3 };
static const VsSize size = {36, 28};

static VsPosedFrame *frame_at(int index)
{
    const VsLens lens = vs_lens_pinhole(size, 2.0);

    return vs_tube_frame(&lens, index);
}

static GPtrArray *learned_frames(void)
{
    GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)vs_posed_frame_free);

    for (int i = 0; i < 7; i++) {
        if (i != UNSEEN)
            g_ptr_array_add(frames, frame_at(i));
    }
    return frames;
}

static GArray *fit(VsBackend *backend, GPtrArray *frames, const GArray *start, VsFitPlan plan,
                   int steps)
{
    g_autoptr(VsFitter) fitter = vs_fitter_new(backend, start, frames, plan, NULL);
    float loss;

    for (int step = 0; step < steps; step++)
        g_assert_true(vs_fitter_step(fitter, &loss, NULL));
    return vs_fitter_gaussians(fitter, NULL);
}

static VsImage *render(VsBackend *backend, const GArray *gaussians, const VsPosedFrame *frame)
{
    g_autoptr(VsStage) stage = vs_stage_new_plain(backend, gaussians, size, NULL);

    return vs_stage_render(stage, frame->view, NULL);
}

static double mean_error(const VsImage *a, const VsImage *b)
{
    double sum = 0;

    for (int i = 0; i < 3 * a->width * a->height; i++)
        sum += pow(a->pixels[i] - b->pixels[i], 2);
    return sqrt(sum / (3 * a->width * a->height));
}

static void test_seeds_lie_on_the_wall(void)
{
    g_autoptr(GPtrArray) frames = learned_frames();
    g_autoptr(GArray) seeds = vs_seed_gaussians(frames, 200, 1);
    const VsGaussian *all = (const VsGaussian *)seeds->data;

    g_assert_cmpuint(seeds->len, ==, 200);
    for (guint i = 0; i < seeds->len; i++) {
        const float *at = all[i].position;
        double nearest[4] = {INFINITY, INFINITY, INFINITY, INFINITY};

        g_assert_true(fabsf(hypotf(at[0], at[1]) - 8) < 1e-3 || fabsf(at[2] - 30) < 1e-3);
        for (guint k = 0; k < seeds->len; k++) {
            const float *other = all[k].position;
            int place = 4;
            const double squared =
                pow(at[0] - other[0], 2) + pow(at[1] - other[1], 2) + pow(at[2] - other[2], 2);

            for (; place > 0 && squared < nearest[place - 1]; place--)
                nearest[MIN(place, 3)] = nearest[place - 1];
            if (place < 4)
                nearest[place] = squared;
        }
        g_assert_cmpfloat_with_epsilon(expf(all[i].scale[0]),
                                       sqrt((nearest[1] + nearest[2] + nearest[3]) / 3), 1e-3);
    }
}

static void test_unseen_view_and_repeat(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(GPtrArray) frames = learned_frames();
    g_autoptr(GArray) start = vs_seed_gaussians(frames, 150, 1);
    const VsFitPlan plan = {500, 260, 1};
    g_autoptr(GArray) first = fit(backend, frames, start, plan, plan.steps);
    g_autoptr(GArray) second = fit(backend, frames, start, plan, plan.steps);
    VsPosedFrame *unseen = frame_at(UNSEEN);
    g_autoptr(VsImage) picture = render(backend, first, unseen);

    g_assert_cmpfloat(20 * log10(255 / mean_error(picture, unseen->image)), >, 30);
    g_assert_cmpuint(first->len, >, start->len);
    g_assert_cmpuint(first->len, <=, plan.most_gaussians);
    g_assert_cmpmem(first->data, first->len * sizeof(VsGaussian), second->data,
                    second->len * sizeof(VsGaussian));
    vs_posed_frame_free(unseen);
}

/* The team has no functions, so a call to it would crash. */
static void test_one_rank_fits_by_itself(void)
{
    const VsTeam team = {.size = 2, .local_size = 2};
    g_autoptr(VsBackend) alone = vs_test_open("cpu", "f32", &vs_alone);
    g_autoptr(VsBackend) in_team = vs_test_open("cpu", "f32", &team);
    g_autoptr(GPtrArray) frames = learned_frames();
    g_autoptr(GArray) start = vs_seed_gaussians(frames, 50, 1);
    g_autoptr(GArray) first = fit(alone, frames, start, (VsFitPlan){3, 50, 1}, 3);
    g_autoptr(GArray) second = fit(in_team, frames, start, (VsFitPlan){3, 50, 1}, 3);

    g_assert_cmpmem(first->data, first->len * sizeof(VsGaussian), second->data,
                    second->len * sizeof(VsGaussian));
}

static void test_opacity_is_reset(void)
{
    const VsLens lens = vs_lens_pinhole((VsSize){11, 11}, 0.4);
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(GPtrArray) frames =
        g_ptr_array_new_with_free_func((GDestroyNotify)vs_posed_frame_free);

    g_ptr_array_add(frames, vs_tube_frame(&lens, 0));

    g_autoptr(GArray) start = vs_seed_gaussians(frames, 8, 1);
    g_autoptr(GArray) reset =
        fit(backend, frames, start, (VsFitPlan){VS_PAPER_FIT_STEPS, 16, 1}, 3000);

    for (guint i = 0; i < reset->len; i++)
        g_assert_cmpfloat(g_array_index(reset, VsGaussian, i).opacity, <, -4.59);
}

static gboolean lower_mean(const VsSplatting *drawn, G_GNUC_UNUSED gpointer data,
                           G_GNUC_UNUSED GError **error)
{
    vs_stage_lower(drawn, vs_mean(vs_square(drawn->picture)), VS_GAUSSIAN_POSITION,
                   VS_GAUSSIAN_ROTATION);
    return TRUE;
}

static void feed_rates(VsProgram *program, G_GNUC_UNUSED gpointer data)
{
    for (int part = 0; part < VS_GAUSSIAN_PARTS; part++)
        vs_stage_rates(program)[part] = 0.01F;
}

/* The added Gaussians are too faint to show, so the others must learn as they would have. */
static void test_growing_keeps_the_optimiser(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(GPtrArray) frames = learned_frames();
    g_autoptr(GArray) start = vs_seed_gaussians(frames, 50, 1);
    GArray *results[2];

    /* A sphere's rotation has only rounding for a gradient, which Adam would inflate. */
    for (guint i = 0; i < 3 * start->len; i++)
        g_array_index(start, VsGaussian, i / 3).scale[i % 3] -= 0.3F * (float)(i % 3);
    for (int grows = 0; grows < 2; grows++) {
        g_autoptr(VsStage) stage =
            vs_stage_new(backend, start, size, (VsStageScript){lower_mean, feed_rates, NULL}, NULL);
        g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(int));

        for (guint i = 0; i < frames->len; i++) {
            g_assert_nonnull(vs_stage_run(stage, ((VsPosedFrame *)frames->pdata[i])->view, NULL));
            if (!grows || i != 2)
                continue;

            g_autoptr(GArray) more = vs_stage_gaussians(stage, NULL);

            for (int origin = -100; origin < 50; origin++)
                g_array_append_vals(origins, &(int){MAX(origin, -1)}, 1);
            while (more->len < origins->len)
                g_array_prepend_vals(more, &(VsGaussian){.opacity = -20}, 1);
            g_assert_true(vs_stage_replace(stage, more, origins, 0, NULL));
        }
        results[grows] = vs_stage_gaussians(stage, NULL);
    }
    g_assert_cmpfloat(vs_test_largest_error(g_array_index(results[1], VsGaussian, 100).position,
                                            (float *)results[0]->data,
                                            (gsize)50 * VS_GAUSSIAN_NUMBERS),
                      <, 1e-5);
    g_array_unref(results[0]);
    g_array_unref(results[1]);
}

static GArray *densified(VsDensifyRules rules, const int *expected, gsize count)
{
    /* Calm, small, long along x and turned to lie along y, faint, and huge. */
    static const VsGaussian all[] = {
        {.scale = {-3, -3, -3}},
        {.scale = {-3, -3, -3}},
        {.scale = {-1, -9, -9}, .rotation = {2, 0, 0, 2}},
        {.opacity = -6},
        {.scale = {-3, 1, -3}},
    };
    static const VsStrain strains[] = {{1e-3F, 10}, {1e-3F, 2}, {1e-3F, 1}, {1, 1}, {0, 0}};
    g_autoptr(GArray) before = g_array_append_vals(vs_gaussians_new(0), all, G_N_ELEMENTS(all));
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(int));
    VsRandom random = vs_random_stream(1, 0, "test");
    GArray *after = vs_densify(before, strains, rules, &random, origins);

    g_assert_cmpmem(origins->data, origins->len * sizeof(int), expected, count * sizeof(int));
    return after;
}

static void test_densify(void)
{
    g_autoptr(GArray) roomy =
        densified((VsDensifyRules){10, 100, FALSE}, (const int[]){0, 1, -1, -1, -1, 4}, 6);
    const VsGaussian *child = &g_array_index(roomy, VsGaussian, 3);

    g_assert_cmpfloat_with_epsilon(expf(child->scale[0]), expf(-1) / 1.6, 1e-6);
    g_assert_cmpfloat(fabsf(child->position[1]), >, 100 * fabsf(child->position[0]));
    g_array_unref(densified((VsDensifyRules){10, 5, FALSE}, (const int[]){0, 1, -1, -1, 4}, 5));
    g_array_unref(densified((VsDensifyRules){10, 1, TRUE}, (const int[]){0, 1, 2}, 3));
}

static void test_losses(void)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(VsStore) store = vs_store_new(backend, 0);
    g_autoptr(VsGraph) graph = vs_graph_new(store, VS_OPTIMIZE_ALL);
    VsValue *ramp = vs_ramp(graph, (VsShape){1, 1, 3, 2}, (VsShape){.w = 1});
    VsValue *black = vs_zeros(graph, (VsShape){1, 12, 13, 3}, VS_F32);

    vs_graph_output(graph, "style", vs_style_loss(ramp, vs_affine(ramp, 3, 1)));
    vs_graph_output(graph, "pattern", vs_pattern_loss(ramp, vs_affine(ramp, 3, 1)));
    vs_graph_output(graph, "fitting",
                    vs_fitting_loss(vs_affine(black, 0, 0.25F), vs_affine(black, 0, 0.5F)));

    g_autoptr(VsProgram) program = vs_test_compile(graph);

    vs_test_run(program);
    /* Means of 1 and 4, and deviations of 1 and 3. */
    g_assert_cmpfloat_with_epsilon(*vs_program_output(program, "style"), 9 + 4, 1e-4);
    g_assert_cmpfloat_with_epsilon(*vs_program_output(program, "pattern"), 8.0 / 3, 1e-4);
    g_assert_cmpfloat_with_epsilon(*vs_program_output(program, "fitting"),
                                   0.8 * 0.25 + 0.2 * (1 - 0.2501 / 0.3126), 1e-4);
}

static double mean_green(const VsImage *image)
{
    double sum = 0;

    for (int i = 0; i < image->width * image->height; i++)
        sum += image->pixels[(3 * i) + 1];
    return sum / (image->width * image->height);
}

static void test_restyling_changes_only_colors(gconstpointer network)
{
    g_autoptr(VsBackend) backend = vs_test_backend("f32");
    g_autoptr(GPtrArray) frames = learned_frames();
    g_autoptr(GPtrArray) real = g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
    g_autoptr(GArray) seeds = vs_seed_gaussians(frames, 150, 1);
    g_autoptr(GArray) fitted = fit(backend, frames, seeds, (VsFitPlan){60, 150, 1}, 60);
    g_autoptr(VsTensorSet) weights = vs_test_random_weights(network);
    VsImage *purple = vs_image_ref(((VsPosedFrame *)frames->pdata[5])->image);
    float loss;

    g_ptr_array_remove_index(frames, 5);
    for (int i = 0; i < size.width * size.height; i++)
        purple->pixels[(3 * i) + 1] /= 4;
    g_ptr_array_add(real, purple);

    g_autoptr(VsRestyler) restyler = vs_restyler_new(backend, fitted, frames, real,
                                                     (VsStylePlan){network, weights, 300, 1}, NULL);

    for (int step = 0; step < 8; step++)
        g_assert_true(vs_restyler_step(restyler, &loss, NULL));

    g_autoptr(GArray) restyled = vs_restyler_gaussians(restyler, NULL);
    g_autoptr(VsImage) before = render(backend, fitted, frames->pdata[0]);
    g_autoptr(VsImage) after = render(backend, restyled, frames->pdata[0]);

    g_assert_cmpfloat(mean_green(after), <, mean_green(before) - 10);
    for (guint i = 0; i < fitted->len; i++) {
        VsGaussian *gaussian = &g_array_index(restyled, VsGaussian, i);
        const VsGaussian *original = &g_array_index(fitted, VsGaussian, i);

        memcpy(gaussian->color, original->color, sizeof original->color);
        memcpy(gaussian->harmonics, original->harmonics, sizeof original->harmonics);
        g_assert_cmpmem(gaussian, sizeof *gaussian, original, sizeof *original);
    }
}

static void test_fisheye_becomes_pinhole(void)
{
    const VsLens lens = vs_tube_fisheye();
    const VsBox box = {15, 10, 105, 88};
    g_autoptr(VsRectifier) rectifier = vs_rectifier_new(&lens, box, (VsSize){60, 48}, NULL);
    VsPosedFrame *bent = vs_tube_frame(&lens, 2);
    VsPosedFrame *straight = vs_tube_frame(&rectifier->pinhole, 2);

    memset(bent->image->pixels, 0, (gsize)3 * lens.size.width * box.y);

    g_autoptr(VsImage) image = vs_rectify_image(rectifier, bent->image, NULL);
    g_autoptr(VsPlanes) depth = vs_rectify_depth(rectifier, bent->depth);

    g_assert_cmpfloat(rectifier->pinhole.fx, <, 45);
    g_assert_cmpfloat(mean_error(image, straight->image), <, 1);
    g_assert_cmpfloat(
        vs_test_relative_error(depth->values, straight->depth->values, vs_planes_pixels(depth)), <,
        0.015);
    g_assert_null(vs_rectifier_new(&lens, (VsBox){0, 0, 40, 40}, size, NULL));
    vs_posed_frame_free(bent);
    vs_posed_frame_free(straight);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/fitting/seeds-lie-on-the-wall", test_seeds_lie_on_the_wall);
    g_test_add_func("/fitting/unseen-view-and-repeat", test_unseen_view_and_repeat);
    g_test_add_func("/fitting/one-rank-fits-by-itself", test_one_rank_fits_by_itself);
    g_test_add_func("/fitting/opacity-is-reset", test_opacity_is_reset);
    g_test_add_func("/fitting/growing-keeps-the-optimiser", test_growing_keeps_the_optimiser);
    g_test_add_func("/fitting/densify", test_densify);
    g_test_add_func("/fitting/losses", test_losses);
    g_test_add_func("/fitting/fisheye-becomes-pinhole", test_fisheye_becomes_pinhole);
    g_test_add_data_func("/restyling/vgg19", "vgg19", test_restyling_changes_only_colors);
    g_test_add_data_func("/restyling/resnet18", "resnet18", test_restyling_changes_only_colors);
    return g_test_run();
}
