/* `translate` on videos. The `ffmpeg` program reads what it writes. */
#include "engine/media/field-of-view.h"
#include "tests/video/films.h"

/* When each frame of any stream begins, in milliseconds. */
static const char *times_of(const char *path)
{
    g_auto(GStrv) lines = g_strsplit(
        ffmpeg("-i %s -map 0 -fps_mode passthrough -enc_time_base 1/1000 -f framecrc -", path),
        "\n", -1);
    const char *text = "";

    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            text = text_of("%s%s%ld", text, *text ? " " : "", strtol(*line + 2, NULL, 10));
    return text;
}

static void test_to_frames(void)
{
    const char *model = tiny_model();

    shoot("film.mkv", moving_tissue, 4, "-c:v ffv1 -pix_fmt bgr0");
    assert_count(SUCCEED("translate", model, "film.mkv", "--out", "out"), "images", 4);
    g_assert_cmpstr(names_in("out"), ==,
                    "film_000000.png film_000001.png film_000002.png film_000003.png");
    g_assert_true(file_holds("out/film_000002.png", "Synthetic"));

    ffmpeg("-i film.mkv -vf select=eq(n\\\\,2) -frames:v 1 third.png");
    SUCCEED("translate", model, "third.png", "--out", "single");
    g_assert_cmpstr(fingerprint("single/third.png"), ==, fingerprint("out/film_000002.png"));

    FAIL(WORDS("never overwritten"), "translate", model, "film.mkv", "--out", "out");
    SUCCEED("translate", model, "film.mkv", "--out", "part", "--from", "0.25");
    g_assert_cmpstr(names_in("part"), ==, "film_000003.png");
    MISUSE("Only from a video", "translate", model, "third.png", "--out", "no", "--rate", "1");
    MISUSE("Only from a video", "translate", model, "third.png", "--out", "no.mp4");
}

static void test_to_video(void)
{
    const char *model = tiny_model();

    shoot("silent.mp4", moving_tissue, 6, "-vf setpts=N*N -fps_mode vfr -c:v mpeg4 -q:v 2");
    ffmpeg("-i silent.mp4 -f lavfi -i sine=d=2 -c:v copy -metadata title=Surname "
           "-metadata:s:v handler_name=Surname film.mp4");
    SUCCEED("translate", model, "film.mp4", "--out", "frames");
    for (const char *const *out = WORDS("new/a.MP4", "a.mkv", "a.webm", "a.mov"); *out; out++) {
        assert_count(SUCCEED("translate", model, "film.mp4", "--out", *out), "images", 6);
        g_assert_cmpstr(times_of(*out), ==, "0 100 400 900 1600 2500");
        g_assert_true(file_holds(*out, "Synthetic") && !file_holds(*out, "Surname"));
        ffmpeg("-i %s -fps_mode passthrough -start_number 0 %s-%%d.png", *out, *out);
        for (int i = 0; i < 6; i++)
            g_assert_cmpfloat(mean_difference(picture_at(text_of("%s-%d.png", *out, i)),
                                              picture_at(text_of("frames/film_%06d.png", i)), NULL),
                              <, 3);
    }
    FAIL(WORDS("never overwritten"), "translate", model, "film.mp4", "--out", "film.mp4");
    MISUSE(".mp4, .mov", "translate", model, "film.mp4", "--out", "a.avi");
}

/* The model tells, so that a copy of its file does too. */
static void test_patients_are_marked(void)
{
    const char *const models[] = {tiny_model(), "copy.safetensors"};

    TRAIN("back", "--steps", "1", "--direction", "to-virtual", "--method", "cut");
    SUCCEED("convert", "study/runs/back", "--out", "copy.safetensors");
    shoot("film.mkv", moving_tissue, 2, "-c:v ffv1 -pix_fmt bgr0");
    ffmpeg("-i film.mkv -frames:v 1 one.png");
    for (int of_patient = FALSE; of_patient <= TRUE; of_patient++) {
        const char *model = models[of_patient];

        SUCCEED("translate", model, "film.mkv", "--out", text_of("%d/frames", of_patient));
        SUCCEED("translate", model, "film.mkv", "--out", text_of("%d/film.mp4", of_patient));
        SUCCEED("translate", model, "one.png", "--out", text_of("%d/single", of_patient));
        for (const char *const *out = WORDS("frames/film_000001.png", "film.mp4", "single/one.png");
             *out; out++)
            g_assert_cmpint(file_holds(text_of("%d/%s", of_patient, *out), "patient data"), ==,
                            of_patient);
    }
}

static VsImage *odd_with_drapes(int number)
{
    VsImage *frame = filmed_tissue((VsSize){85, 49}, number);

    if (number == 2)
        fill(frame, (VsBox){0, 0, 60, 49}, 0x3878a8);
    return frame;
}

static void test_out_of_body_is_black(void)
{
    const char *model = tiny_model();

    shoot("odd.mkv", odd_with_drapes, 4, "-c:v ffv1");

    JsonObject *answer = SUCCEED("translate", model, "odd.mkv", "--out", "odd.mp4");

    assert_count(vs_json_object(answer, "dropped"), "out_of_body", 1);
    g_assert_cmpstr(times_of("odd.mp4"), ==, "0 100 200 300");
    ffmpeg("-i odd.mp4 -start_number 0 %%d.png");
    g_assert_cmpint(picture_at("1.png")->width, ==, 85);
    g_assert_true(vs_image_is_blank(picture_at("2.png")));
    g_assert_cmpint(picture_at("2.png")->pixels[0], <, 4);

    assert_count(SUCCEED("translate", model, "odd.mkv", "--out", "out"), "images", 4);
    g_assert_cmpint(count_files("out"), ==, 4);
    g_assert_cmpfloat(mean_difference(picture_at("out/odd_000002.png"), picture_at("2.png"), NULL),
                      <, 2);
}

static VsImage *render_with_blue_organ(int number)
{
    VsImage *frame = tissue((VsSize){85, 49}, number);

    if (number == 2)
        fill(frame, (VsBox){0, 0, 60, 49}, 0x3878a8);
    return frame;
}

static void test_renders_have_any_color(void)
{
    const char *model = tiny_model();

    shoot("sim.mkv", render_with_blue_organ, 4, "-c:v ffv1 -pix_fmt bgr0");
    assert_count(SUCCEED("translate", model, "sim.mkv", "--out", "out"), "images", 4);
    ffmpeg("-i sim.mkv -vf select=eq(n\\\\,2) -frames:v 1 third.png");
    SUCCEED("translate", model, "third.png", "--out", "single");
    g_assert_cmpstr(fingerprint("single/third.png"), ==, fingerprint("out/sim_000002.png"));
    assert_count(SUCCEED("frames", "sim.mkv", "--out", "cut", "--rate", "all"), "frames", 4);
    assert_count(SUCCEED("new", "said", "--synthetic", "cut", "--real", "sim.mkv", "--rate", "all"),
                 "real", 3);

    ffmpeg("-f lavfi -i color=blue:s=64x48:d=0.2,noise=alls=60:allf=t -c:v ffv1 dye.mkv");

    JsonObject *answer = SUCCEED("translate", model, "dye.mkv", "--out", "dye");

    assert_count(answer, "images", 5);
    g_assert_cmpuint(objects_of(answer, "skipped")->len, ==, 0);
}

static void test_full_disk(void)
{
    const char *model = tiny_model();

    shoot("film.mp4", moving_tissue, 12, "-c:v mpeg4");
    assert_ending(
        wait_for(start_verisim(WORDS("translate", model, "film.mp4", "--out", "out/a.mp4"),
                               allow_only_tiny_files)),
        1, WORDS("a.mp4", "Cannot write"));
    g_assert_cmpstr(names_in("out"), ==, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/translating/to-frames", test_to_frames);
    add_test("/translating/to-video", test_to_video);
    add_test("/translating/patients-are-marked", test_patients_are_marked);
    add_test("/translating/out-of-body-is-black", test_out_of_body_is_black);
    add_test("/translating/renders-have-any-color", test_renders_have_any_color);
    add_test("/translating/full-disk", test_full_disk);
    return g_test_run();
}
