/* `frames`, and videos in `inspect`, `new` and `add`. */
#include "app/video/frame-plan.h"
#include "tests/video/films.h"

#define QUALITY "-c:v mpeg4 -q:v 2"

static void make_cholec80(void)
{
    g_autoptr(GString) phases = g_string_new("Frame\tPhase\r\n");

    shoot("cholec80/videos/video01.mp4", moving_tissue, 30, QUALITY);
    copy_file("cholec80/videos/video01.mp4", "cholec80/videos/video02.mp4");
    for (int i = 0; i < 30; i++)
        g_string_append_printf(phases, "%d\t%s\r\n", i,
                               i / 10 == 1 ? "ClippingCutting" : "Preparation");
    put_file("cholec80/phase_annotations/video01-phase.txt", phases->str, -1);
    put_file("cholec80/phase_annotations/video02-phase.txt", "0,Preparation\n26,ClippingCutting\n",
             -1);
    put_file("cholec80/tool_annotations/video01-tool.txt", "Frame\tGrasper\n0\t1\n", -1);
    put_file("cholec80/videos/._video01.mp4", "litter", -1);
}

/* The numbers of the frames in a folder. */
static const char *numbers_in(const char *folder)
{
    g_auto(GStrv) names = g_strsplit(names_in(folder), " ", -1);
    const char *text = "";

    for (char **name = names; *name; name++)
        text =
            text_of("%s%s%ld", text, *text ? " " : "", strtol(strrchr(*name, '_') + 1, NULL, 10));
    return text;
}

#define assert_numbers(folder, numbers) g_assert_cmpstr(numbers_in(folder), ==, numbers)
#define CUT(...) SUCCEED("frames", "cholec80", "--out", __VA_ARGS__)

static void test_selection(void)
{
    make_cholec80();
    assert_count(CUT("usual"), "frames", 30);
    g_assert_cmpstr(names_in("usual"), ==, "video01 video02");

    g_autoptr(VsImage) wanted = moving_tissue(28);

    g_assert_cmpfloat(mean_difference(picture_at("usual/video02/video02_000028.png"), wanted, NULL),
                      <, 5);
    CUT("slow", "--rate", "4/3");
    assert_numbers("slow/video01", "0 8 15 23");
    CUT("range", "--rate", "all", "--from", "0:01.2", "--to", "1,5");
    assert_numbers("range/video01", "12 13 14");
    CUT("phase", "--phase", "clipping cutting");
    assert_numbers("phase/video01", "10 12 14 16 18");
    assert_numbers("phase/video02", "26 28");
    CUT("capped", "--rate", "all", "--max-frames", "3");
    assert_numbers("capped/video02", "5 15 25");
}

static void test_list(void)
{
    make_cholec80();
    put_file(
        "list.csv",
        "\xef\xbb\xbfvideo;frame\r\nVideo01;7\r\n\"video01.mp4\",3\r\n\r\n"
        "old/video01/video01_000021.png\r\nvideo01 7\r\nvideo01 30\r\nvideo09_1\r\nvideo02\r\n",
        -1);

    JsonObject *answer = CUT("listed", "--list", "list.csv", "--rate", "1");

    assert_numbers("listed/video01", "3 7 21");
    assert_numbers("listed/video02", "0 10 20");
    assert_holds(vs_json_text(find_entry(answer, "problems", "file", "list.csv"), "cause"),
                 "2 lines");
    put_file("bare.txt", "4\n9\n", -1);
    SUCCEED("frames", "cholec80/videos/video01.mp4", "--out", "bare", "--list", "bare.txt");
    assert_numbers("bare/video01", "4 9");
    FAIL(WORDS("bare.txt", "Line 1"), "frames", "cholec80", "--dry-run", "--list", "bare.txt");
}

static void test_cost_comes_first(void)
{
    make_cholec80();

    JsonObject *plan = CUT("frames", "--dry-run");

    g_assert_false(exists("frames"));
    assert_count(plan, "selected", 30);

    Ending ending = VERISIM("frames", "cholec80", "--out", "frames");
    g_autoptr(GFile) folder = g_file_new_for_path("frames");
    guint64 bytes = 0;

    assert_ending(ending, 0, WORDS("30 frames of 60 are chosen: about"));
    g_file_measure_disk_usage(folder, G_FILE_MEASURE_APPARENT_SIZE, NULL, NULL, NULL, &bytes, NULL,
                              NULL, NULL);
    g_assert_cmpfloat_with_epsilon((double)vs_json_count(plan, "bytes") / (double)bytes, 1, 0.3);

    g_autoptr(VsSelection) selection = vs_selection_new_for_training();
    g_autoptr(GError) error = NULL;

    selection->footage = vs_footage_read("cholec80", NULL, NULL);

    g_autoptr(VsFramePlan) own = vs_frame_plan_new(selection, NULL);

    g_assert_false(vs_frame_plan_check(own, G_MAXUINT64 / 2, "new/folder", &error));
    assert_holds(error->message, "free");
}

static VsBox letters;

/* Between bars and under a name: a pause, a look at the drapes, and a black frame. */
static VsImage *operation(int number)
{
    VsImage *frame = filmed_tissue((VsSize){256, 144}, number >= 4 && number < 8 ? 4 : number);

    if (number == 10 || number == 11)
        fill(frame, (VsBox){0, 0, 160, 144}, 0x3878a8);
    fill(frame, (VsBox){0, 0, 32, 144}, 0);
    fill(frame, (VsBox){224, 0, 32, 144}, 0);
    letters = write_letters(frame, 80, 16, 2, 0xffffff);
    if (number == 15)
        fill(frame, (VsBox){0, 0, 256, 144}, 0);
    return frame;
}

static int whitest_in(const VsImage *image, VsBox box)
{
    int whitest = 0;

    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            whitest = MAX(whitest, image->pixels[(y * image->width + x) * 3 + 2]);
    return whitest;
}

static void test_cleaning(void)
{
    shoot("op.mp4", operation, 20, QUALITY);

    JsonObject *dropped =
        vs_json_object(SUCCEED("frames", "op.mp4", "--out", "clean", "--rate", "all"), "dropped");
    const VsImage *clean = picture_at("clean/op/op_000001.png");
    VsBox cropped = {letters.x - 32, letters.y, letters.width, letters.height};

    assert_count(dropped, "duplicate", 3);
    assert_count(dropped, "out_of_body", 2);
    assert_count(dropped, "blank", 1);
    assert_numbers("clean/op", "0 1 2 3 4 8 9 12 13 14 16 17 18 19");
    g_assert_cmpint(abs(clean->width - 192), <=, 2);
    g_assert_cmpint(whitest_in(clean, cropped), <, 200);

    assert_count(SUCCEED("frames", "op.mp4", "--out", "raw", "--rate", "all", "--keep-text",
                         "--keep-bars", "--keep-duplicates", "--keep-out-of-body"),
                 "frames", 20);
    g_assert_cmpint(whitest_in(picture_at("raw/op/op_000001.png"), letters), >, 220);
}

static void test_other_colors(void)
{
    ffmpeg("-f lavfi -i testsrc=s=160x90:d=1,noise=alls=60:allf=t " QUALITY " pattern.mp4");

    JsonObject *answer = SUCCEED("frames", "pattern.mp4", "--out", "frames");

    assert_count(answer, "frames", 5);
    assert_text(find_entry(answer, "problems", "file", "pattern.mp4"), "reason", "out-of-body");
}

static void test_bad_files(void)
{
    shoot("ward/a/take.mkv", moving_tissue, 20, QUALITY);
    copy_file("ward/a/take.mkv", "ward/b/take.mkv");
    cut_in_half("ward/b/take.mkv");
    put_file("ward/broken.MP4", "not a video", -1);

    JsonObject *answer = SUCCEED("frames", "ward", "--out", "frames");

    g_assert_cmpuint(objects_of(answer, "problems")->len, ==, 2);
    assert_holds(vs_json_text(find_entry(answer, "problems", "file", "b/take.mkv"), "cause"),
                 "cut short");
    g_assert_true(exists("frames/a/take/take_000018.png") &&
                  exists("frames/b/b_take/b_take_000000.png"));
    FAIL(WORDS("broken.MP4", "no video"), "frames", "ward/broken.MP4", "--out", "other");
    FAIL(WORDS("never overwritten"), "frames", "ward", "--out", "frames");
    FAIL(WORDS("No frame"), "frames", "ward", "--out", "other", "--from", "9:00");
    FAIL(WORDS("phases"), "frames", "ward", "--out", "other", "--phase", "Preparation");
    g_assert_false(exists("other"));
}

static void test_misuse(void)
{
    make_cholec80();
    MISUSE("--out", "frames", "cholec80");
    MISUSE("not a rate", "frames", "cholec80", "--dry-run", "--rate", "0");
    MISUSE("not a time", "frames", "cholec80", "--dry-run", "--from", "1:75");
    MISUSE("later", "frames", "cholec80", "--dry-run", "--from", "5", "--to", "5");
    MISUSE("whole number", "frames", "cholec80", "--dry-run", "--max-frames", "-1");
    MISUSE("Preparation, ClippingCutting", "frames", "cholec80", "--dry-run", "--phase", "Lunch");
}

static void test_all_or_nothing(void)
{
    shoot("in/film.mp4", moving_tissue, 10, QUALITY);
    assert_ending(wait_for(start_verisim(WORDS("frames", "in", "--out", "out/frames"),
                                         allow_only_tiny_files)),
                  1, WORDS("Cannot write"));
    g_assert_cmpstr(names_in("out"), ==, "");
}

static void test_inspect(void)
{
    make_cholec80();

    JsonObject *answer = SUCCEED("inspect", "cholec80");

    assert_text(answer, "layout", "videos");
    assert_count(answer, "frames", 60);
    assert_count(answer, "masks", 0);
    assert_count(find_entry(answer, "videos", "file", "video02.mp4"), "width", FILM_WIDTH);
    g_assert_cmpuint(objects_of(answer, "problems")->len, ==, 0);
    assert_text(SUCCEED("inspect", "cholec80/videos/video01.mp4"), "layout", "video");
}

static void test_into_project(void)
{
    make_folders();
    make_cholec80();
    assert_count(SUCCEED("new", "study", "--synthetic", "plain", "--real", "cholec80", "--to", "1"),
                 "real", 10);
    assert_count(SUCCEED("add", "study", "--real", "cholec80", "--to", "2"), "real", 20);

    /* Its name says no split. */
    shoot("test.mp4", moving_tissue, 4, QUALITY);
    assert_count(SUCCEED("new", "other", "--synthetic", "plain", "--real", "test.mp4"), "real", 2);
    SUCCEED("train", "other", "--run", "tiny", TINY_SETTINGS, "--steps", "1");

    FAIL(WORDS("No frame"), "new", "failed", "--synthetic", "plain", "--real", "test.mp4", "--from",
         "60");
    g_assert_false(exists("failed"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/cutting/selection", test_selection);
    add_test("/cutting/list", test_list);
    add_test("/cutting/cost-comes-first", test_cost_comes_first);
    add_test("/cutting/cleaning", test_cleaning);
    add_test("/cutting/other-colors", test_other_colors);
    add_test("/cutting/bad-files", test_bad_files);
    add_test("/cutting/misuse", test_misuse);
    add_test("/cutting/all-or-nothing", test_all_or_nothing);
    add_test("/cutting/inspect", test_inspect);
    add_test("/cutting/into-project", test_into_project);
    return g_test_run();
}
