#include "app/datasets/scan.h"
#include "app/jobs/job-private.h"
#include "app/jobs/splat.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "tests/app/driver.h"
#include "tests/splat/tube.h"
#include "tests/support/stand-ins.h"

#include <math.h>

#define SPLAT(out) "splat", "tube", "--real", "real", "--out", out, "--device", "cpu"
#define BRIEFLY "--steps", "3", "--style-steps", "2"
#define UNSTYLED "--style-steps", "0"
#define CAMERA "{\"fx\": 16, \"fy\": 16, \"cx\": 15.5, \"cy\": 11.5, \"depth_unit_mm\": 0.01}"

enum { FRAMES = 8 };

static void put_frame(const VsLens *lens, int index, const char *image, const char *depth,
                      double steps_per_mm)
{
    VsPosedFrame *frame = vs_tube_frame(lens, index);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(guint16));

    for (gsize i = 0; i < vs_planes_pixels(frame->depth); i++)
        g_array_append_vals(steps, &(guint16){lrint(frame->depth->values[i] * steps_per_mm)}, 1);
    put_file(image, "", 0);
    put_file(depth, "", 0);
    g_assert_true(vs_image_write(frame->image, image, NULL));
    g_assert_true(vs_grey16_write((guint16 *)steps->data, lens->size, depth, NULL));
    vs_posed_frame_free(frame);
}

/* The last rotation is multiplied by `stretch`. */
static void put_poses(int count, double stretch, double way)
{
    g_autoptr(GString) table = g_string_new("frame,r11,r12,r13,x,r21,r22,r23,y,r31,r32,r33,z");
    double pose[12];

    for (int index = 0; index < count; index++) {
        vs_tube_pose(index, pose);
        pose[10] *= index == count - 1 ? stretch : 1;
        pose[11] *= way;
        g_string_append_printf(table, "\n%d", index);
        for (int i = 0; i < 12; i++)
            g_string_append_printf(table, ",%.8f", pose[i]);
    }
    put_file("tube/poses.csv", table->str, -1);
}

static void make_tube(void)
{
    const VsLens lens = {.size = {32, 24}, .fx = 16, .fy = 16, .cx = 15.5, .cy = 11.5};

    vs_test_hide_weights();
    for (int i = 0; i < FRAMES; i++)
        put_frame(&lens, i, text_of("tube/images/%d.png", i), text_of("tube/depth/%d.png", i), 100);
    put_file("tube/camera.json", CAMERA, -1);
    put_poses(FRAMES, 1, 1);
    copy_file("tube/images/0.png", "real/a.png");
}

static double psnr_of(JsonObject *answer)
{
    return json_object_get_double_member(answer, "psnr");
}

static void test_fits_and_starts_from_a_file(void)
{
    make_tube();

    JsonObject *answer = SUCCEED(SPLAT("a"), "--steps", "300", UNSTYLED);
    JsonObject *stretch = objects_of(json_at("a/splat.json"), "stretches")->pdata[0];
    const VsImage *render = picture_at("a/images/4.png"), *frame = picture_at("tube/images/4.png");
    double sum = 0;

    for (int i = 0; i < 3 * 32 * 24; i++)
        sum += pow((render->pixels[i] - frame->pixels[i]) / 255.0, 2);
    g_assert_cmpfloat_with_epsilon(psnr_of(answer), -10 * log10(sum / (3 * 32 * 24)), 1e-6);
    g_assert_cmpfloat(psnr_of(answer), >, 30);
    g_assert_true(vs_json_is_true(find_entry(stretch, "frames", "name", "4"), "held_out"));
    assert_text(stretch, "start", "depth");
    assert_count(answer, "images", FRAMES);

    SUCCEED(SPLAT("b"), "--steps", "0", UNSTYLED, "--from", "a");
    SUCCEED(SPLAT("c"), "--steps", "0", UNSTYLED, "--from", "a/models/001-restyled.ply");
    g_assert_cmpstr(fingerprint("b/images/4.png"), ==, fingerprint("a/images/4.png"));
    g_assert_cmpstr(fingerprint("c/images/4.png"), ==, fingerprint("a/images/4.png"));
    FAIL(WORDS("never overwritten"), SPLAT("a"), BRIEFLY);
}

static void test_held_out_frame_is_not_learned(void)
{
    make_tube();
    SUCCEED(SPLAT("a"), "--steps", "20", UNSTYLED);
    copy_file("tube/images/7.png", "tube/images/4.png");
    copy_file("tube/depth/7.png", "tube/depth/4.png");
    SUCCEED(SPLAT("b"), "--steps", "20", UNSTYLED);
    g_assert_cmpstr(fingerprint("a/models/001-fitted.ply"), ==,
                    fingerprint("b/models/001-fitted.ply"));
}

static void test_network_is_named(void)
{
    make_tube();
    vs_test_stand_in("resnet18");

    const Ending ending = VERISIM(SPLAT("a"), BRIEFLY, "--json");

    assert_text(answer_of(ending, 0), "features", "resnet18");
    assert_holds(ending.err, "ResNet-18");
    assert_text(json_at("a/splat.json"), "features", "resnet18");
    FAIL(WORDS("vgg19"), SPLAT("b"), BRIEFLY, "--features", "vgg19");
    vs_test_stand_in("vgg19");
    assert_text(SUCCEED(SPLAT("b"), BRIEFLY), "features", "vgg19");
    g_assert_cmpstr(fingerprint("b/models/001-fitted.ply"), !=,
                    fingerprint("b/models/001-restyled.ply"));
}

static void test_stretches_without_depth(void)
{
    make_tube();
    g_assert_true(vs_file_remove("tube/depth", NULL));

    const Ending ending = VERISIM(SPLAT("a"), "--steps", "2", UNSTYLED, "--stretch-length", "3",
                                  "--stretches", "all", "--json");

    g_assert_cmpuint(objects_of(answer_of(ending, 0), "stretches")->len, ==, 2);
    assert_holds(ending.err, "no depth");
    assert_holds(ending.err, "reaches only");
    g_assert_cmpuint(count_files("a/models"), ==, 4);
    assert_count(SUCCEED(SPLAT("b"), "--steps", "2", UNSTYLED, "--stretch-length", "3"), "images",
                 4);
}

static void test_c3vd_is_undistorted(void)
{
    const VsLens lens = vs_tube_fisheye();
    g_autoptr(GString) table = g_string_new(NULL);
    double pose[16] = {[15] = 1};

    vs_test_hide_weights();
    for (int index = 0; index < FRAMES; index++) {
        put_frame(&lens, index, text_of("cecum_t1_a/%d_color.png", index),
                  text_of("cecum_t1_a/%04d_depth.tiff", index), 655.35);
        vs_tube_pose(index, pose);
        for (int i = 0; i < 16; i++)
            g_string_append_printf(table, "%.8f%c", pose[(i % 4 * 4) + (i / 4)], ",\n"[i / 15]);
    }
    put_file("cecum_t1_a/pose.txt", table->str, -1);

    JsonObject *answer =
        SUCCEED("splat", "cecum_t1_a", "--real", "cecum_t1_a", "--out", "a", "--preset", "quick",
                "--size", "24x24", "--steps", "300", UNSTYLED);

    assert_text(objects_of(answer, "stretches")->pdata[0], "start", "depth");
    g_assert_cmpfloat(psnr_of(answer), >, 30);
}

static void test_bad_input(void)
{
    make_tube();
    MISUSE("--real", "splat", "tube", "--out", "a");
    MISUSE("quick or paper", SPLAT("a"), "--preset", "slow");
    MISUSE("vgg19 or resnet18", SPLAT("a"), "--features", "vgg");
    MISUSE("from 16", SPLAT("a"), "--size", "8x8");
    FAIL(WORDS("real/a.png", "no PLY"), SPLAT("a"), UNSTYLED, "--from", "real/a.png");
    put_poses(FRAMES - 2, 1, 1);
    FAIL(WORDS("poses", "6", "8"), SPLAT("a"));
    put_poses(FRAMES, 1.5, 1);
    FAIL(WORDS("poses.csv", "rigid"), SPLAT("a"));
    put_poses(FRAMES, 1, 25);
    FAIL(WORDS("no 3 in a row", "in mm"), SPLAT("a"));
    g_assert_true(vs_file_remove("tube/poses.csv", NULL));
    FAIL(WORDS("have no poses"), SPLAT("a"));
    put_poses(FRAMES, 1, 1);
    put_file("tube/camera.json", "{\"fx\": 16}", -1);
    FAIL(WORDS("calibration", "fy"), SPLAT("a"), UNSTYLED);
    put_file("tube/camera.json", "{\"fx\": 160, \"fy\": 160, \"cx\": 160, \"cy\": 120}", -1);
    FAIL(WORDS("another size"), SPLAT("a"), UNSTYLED);
    g_assert_true(vs_file_remove("tube/camera.json", NULL));
    FAIL(WORDS("no calibration"), SPLAT("a"));
    g_assert_false(exists("a"));
}

static void test_cancelling_leaves_nothing(void)
{
    make_tube();

    GSubprocess *process =
        start_verisim(WORDS(SPLAT("out/a"), "--steps", "1000000", UNSTYLED), NULL);

    await_file(process, "out/.a.incomplete/models");
    g_subprocess_send_signal(process, SIGINT);
    g_assert_cmpint(wait_for(process).status, !=, 0);
    g_assert_cmpuint(count_files("out"), ==, 0);
}

typedef struct {
    guint64 seed;
    char *folder;
} Keeping;

static gboolean keep(VsJob *job, gpointer state, GError **error)
{
    Keeping *keeping = state;
    g_autoptr(VsEngine) engine = vs_engine_new("cpu", "f32");
    g_autoptr(VsDataset) tube = vs_dataset_scan("tube", NULL, NULL, NULL);
    g_autoptr(VsDataset) real = vs_dataset_scan("real", NULL, NULL, NULL);
    VsSplatRequest request = {.virtual_frames = tube->frames, .real_frames = real->frames};

    vs_splat_options_init(&request.options, "quick", NULL);
    request.options.fit_steps = request.options.style_steps = 1;
    request.options.seed = keeping->seed;
    keeping->folder = vs_pseudo_labels_keep(job, engine, &request, "kept", error);
    return keeping->folder != NULL;
}

static void free_keeping(gpointer state)
{
    g_free(((Keeping *)state)->folder);
    g_free(state);
}

static const char *kept(guint64 seed)
{
    static const VsJobKind kind = {keep, free_keeping};
    Keeping *keeping = g_memdup2(&(Keeping){seed, NULL}, sizeof *keeping);
    g_autoptr(VsJob) job = vs_job_new(&kind, keeping);
    g_autoptr(GError) error = NULL;

    vs_job_run(job, &error);
    g_assert_no_error(error);
    return text_of("%s", keeping->folder);
}

static void test_kept_by_inputs_and_options(void)
{
    make_tube();
    vs_test_stand_in("resnet18");

    const char *first = kept(0), *mark = text_of("%s/mark", first);

    put_file(mark, "", 0);
    g_assert_cmpstr(kept(0), ==, first);
    g_assert_true(exists(mark));
    g_assert_true(vs_file_remove(text_of("%s/images/2.png", first), NULL));
    g_assert_cmpstr(kept(0), ==, first);
    g_assert_true(exists(text_of("%s/images/2.png", first)));

    g_assert_cmpstr(kept(1), !=, first);
    put_poses(FRAMES, 1, 1.01);
    g_assert_cmpstr(kept(0), !=, first);
    put_poses(FRAMES, 1, 1);
    copy_file("tube/images/1.png", "real/a.png");
    g_assert_cmpstr(kept(0), !=, first);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/splat/fits-and-starts-from-a-file", test_fits_and_starts_from_a_file);
    add_test("/splat/held-out-frame-is-not-learned", test_held_out_frame_is_not_learned);
    add_test("/splat/network-is-named", test_network_is_named);
    add_test("/splat/stretches-without-depth", test_stretches_without_depth);
    add_test("/splat/c3vd-is-undistorted", test_c3vd_is_undistorted);
    add_test("/splat/cancelling-leaves-nothing", test_cancelling_leaves_nothing);
    add_test("/splat/kept-by-inputs-and-options", test_kept_by_inputs_and_options);
    add_test("/splat/bad-input", test_bad_input);
    return g_test_run();
}
