/* `depth` and `locate`, with tiny networks and seeded weights. */
#include "app/datasets/depth.h"
#include "app/datasets/scan.h"
#include "app/navigate/sight.h"
#include "app/project/table.h"
#include "engine/base/file.h"
#include "tests/navigate/ward.h"

#include <math.h>

#define LOCATE(input, out) "locate", "study", "--run", "a", input, "--out", out

enum { BLANK = 2, OUTSIDE = 4, FILM_FRAMES = 6, BAR = 40 };
enum { NAME, VIDEO, STATUS, MATCH, TIME, SCORE };

static VsImage *scene(int number)
{
    const VsSize size = {FILM_WIDTH, FILM_HEIGHT};
    VsImage *image = filmed_tissue(size, number);

    if (number == OUTSIDE) {
        fill(image, (VsBox){0, 0, FILM_WIDTH, FILM_HEIGHT}, 0x3070b0);
        fill(image, (VsBox){0, 0, FILM_WIDTH, 30}, 0x40a090);
    }
    fill(image, (VsBox){0, 0, number == BLANK ? FILM_WIDTH : BAR, FILM_HEIGHT}, 0);
    fill(image, (VsBox){FILM_WIDTH - BAR, 0, BAR, FILM_HEIGHT}, 0);
    return image;
}

static const char *cell(const char *folder, guint frame, guint column)
{
    g_autoptr(GString) text = g_string_new(content_of(text_of("%s/track.csv", folder)));

    g_string_replace(text, "\r", "", 0);

    g_autoptr(GPtrArray) rows = vs_table_parse(text->str, NULL);

    return text_of("%s", ((GStrv)rows->pdata[frame + 1])[column]);
}

static void assert_is_dataset(const char *folder, guint frames)
{
    g_autoptr(VsDataset) dataset = vs_dataset_scan(folder, NULL, NULL, NULL);
    const VsFrame *frame = dataset->frames->pdata[0];
    g_autoptr(VsPlanes) depth = vs_frame_read_depth(frame, NULL);
    const float *row = depth->values + ((gsize)FILM_WIDTH * FILM_HEIGHT / 2);

    g_assert_cmpuint(dataset->frames->len, ==, frames);
    g_assert_cmpfloat(frame->pose[11], ==, STEP_MM * g_ascii_strtod(cell(folder, 0, MATCH), NULL));
    g_assert_cmpfloat(row[BAR - 1], ==, 0);
    g_assert_cmpfloat(row[FILM_WIDTH / 2], >=, 0.5);
}

static void test_video(void)
{
    make_ward();
    shoot("case.mkv", scene, FILM_FRAMES, "-c:v ffv1");

    JsonObject *net = SUCCEED("depth", "study", BRIEFLY);
    JsonObject *answer = SUCCEED(LOCATE("case.mkv", "out"));

    assert_count(net, "learned", PATH_FRAMES);
    g_assert_true(json_object_get_null_member(net, "abs_rel"));
    assert_count(answer, "frames", FILM_FRAMES - 2);
    assert_holds(vs_json_text(answer, "mesh"), "ct/mesh.stl");
    assert_holds(vs_json_text(answer, "retrieval"), "ResNet-18");
    g_assert_cmpstr(cell("out", 3, TIME), ==, "0.3");
    g_assert_cmpstr(cell("out", BLANK, STATUS), ==, "blank");
    g_assert_cmpstr(cell("out", OUTSIDE, STATUS), ==, "out-of-body");
    g_assert_cmpstr(cell("out", OUTSIDE, SCORE), ==, "");
    assert_is_dataset("out", FILM_FRAMES - 2);
    FAIL(WORDS("out"), LOCATE("case.mkv", "out"));
    FAIL(WORDS("Nothing", "blank"), LOCATE("case.mkv", "none"), "--from", "0.2", "--to", "0.25");
    g_assert_false(exists("none"));

    SUCCEED("convert", "study/depth", "--out", "whole.onnx");
    cut_in_half("study/depth/model.safetensors");
    FAIL(WORDS("model.safetensors"), "convert", "study/depth", "--out", "depth.onnx");
}

static void test_several_patients_without_depth(void)
{
    make_ward();
    put_file("ct/camera.json", "{}", -1);
    SUCCEED("add", "study", "--synthetic", "ct");
    make_path("other-ct", 2);
    put_poses("other-ct", 1000, 0);
    SUCCEED("add", "study", "--synthetic", "other-ct", "--split", "test");
    FAIL(WORDS("depth_unit_mm"), "depth", "study");
    FAIL(WORDS("--anatomy", "other-ct/mesh.stl"), LOCATE("scope", "out"));
    FAIL(WORDS("nobody", "other-ct/mesh.stl"), LOCATE("scope", "out"), "--anatomy", "nobody");
    MISUSE("only from a video", LOCATE("scope", "out"), "--anatomy", "ct", "--rate", "1");

    put_file("scope/images/000009.png", "broken", -1);

    JsonObject *answer =
        SUCCEED(LOCATE("scope", "out"), "--anatomy", "other-ct/mesh.stl", "--fps", "4");
    g_autoptr(VsDataset) dataset = vs_dataset_scan("out", NULL, NULL, NULL);

    assert_count(answer, "frames", 2);
    assert_holds(vs_json_text(answer, "no_depth"), "depth_unit_mm");
    find_entry(answer, "skipped", "file", "000009.png");
    g_assert_false(exists("out/depth"));
    g_assert_cmpstr(cell("out", 1, TIME), ==, "0.25");
    g_assert_cmpfloat(((VsFrame *)dataset->frames->pdata[0])->pose[11], >=, 1000);

    g_assert_true(vs_file_remove("ct/poses.csv", NULL));
    SUCCEED("add", "study", "--synthetic", "ct");
    SUCCEED("remove", "study", "other-ct");
    FAIL(WORDS("depth_unit_mm", "poses.csv"), LOCATE("scope", "nothing"));
}

static VsJob *look_at(VsNavigator *navigator, VsProjectSnapshot *snapshot, const VsFrame *frame)
{
    g_autoptr(VsImage) image = vs_frame_read_image(frame, NULL);
    VsJob *job = vs_sight_job_new(navigator, snapshot, frame, image);

    g_assert_true(vs_job_run(job, NULL));
    return job;
}

static void assert_depth_is_compared(const VsSight *sight, const VsFrame *frame)
{
    g_autoptr(VsPlanes) truth = vs_frame_read_depth(frame, NULL);
    const gsize middle = vs_planes_pixels(truth) / 2;

    g_assert_null(sight->no_depth);
    g_assert_cmpfloat(sight->depth_error->values[middle], ==,
                      fabsf(sight->depth->values[middle] - truth->values[middle]));
    g_assert_cmpfloat(sight->miss.rmse, >, 0);
}

/* The real frames are the pictures of ct/, said to be 3 mm further on. */
static void test_sight(void)
{
    make_ward();
    make_path("ct-again", 1);
    put_poses("ct-again", 3, 0);
    make_path("held", 1);
    put_poses("held", 3, 0);
    SUCCEED("add", "study", "--synthetic", "ct-again", "--real", "held", "--split", "test");

    g_autoptr(VsEngine) engine = vs_engine_new("cpu", "f32");
    g_autoptr(VsProject) project = vs_project_open("study", NULL);
    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(project, NULL);
    g_autoptr(VsNavigator) navigator = vs_navigator_new(engine, vs_project_folder(project));
    const VsDataset *held = snapshot->domains[VS_REAL].datasets->pdata[1];
    const VsFrame *frame = held->frames->pdata[5];
    g_autoptr(VsJob) before = look_at(navigator, snapshot, frame);
    const VsSight *sight = vs_sight_job_result(before);

    g_assert_true(sight->trainable && !sight->depth && sight->retrieved && sight->partner_image);
    assert_holds(sight->partner->image_path, "ct-again/images/000005");
    assert_holds(sight->match.frame->image_path, "ct/images/000005");
    g_assert_cmpfloat(sight->true_pose[11] - sight->match.pose[11], ==, 3);
    g_assert_cmpuint(sight->posed->len, ==, 2UL * PATH_FRAMES);
    SUCCEED("depth", "study", BRIEFLY);

    g_autoptr(VsJob) after = look_at(navigator, snapshot, frame);

    assert_depth_is_compared(vs_sight_job_result(after), frame);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/locate/video", test_video);
    add_test("/locate/several-patients-without-depth", test_several_patients_without_depth);
    add_test("/locate/sight", test_sight);
    return g_test_run();
}
