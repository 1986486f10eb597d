/* What may leave a project of its real frames, and when. */
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "tests/app/driver.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#define EXPORT(out) "export", "study", "--run", "a", "--out", out, "--with-real"

static void make_ward(void)
{
    make_folders();
    for (int i = 0; i < STUDY_FRAMES; i++)
        for (const char *const *part = WORDS("images", "masks"); *part; part++)
            copy_file(text_of("camera/%s/%06d.png", *part, i),
                      text_of("ward/%s/Roe1957_%d.png", *part, i));
    copy_file("camera/classes.json", "ward/classes.json");
}

static void train(void)
{
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "ward");
    TRAIN("a", "--steps", "1");
}

static const char *terminal_name;

static void attach_terminal(G_GNUC_UNUSED gpointer data)
{
    int terminal = open(terminal_name, O_RDWR | O_NOCTTY);

    if (terminal < 0)
        abort();
    dup2(terminal, STDIN_FILENO);
    dup2(terminal, STDERR_FILENO);
}

static int export_answering(const char *answer)
{
    g_autofd int keyboard = posix_openpt(O_RDWR | O_NOCTTY);

    g_assert_no_errno(unlockpt(keyboard));
    terminal_name = ptsname(keyboard);
    g_assert_cmpint(write(keyboard, answer, strlen(answer)), ==, (gssize)strlen(answer));
    return wait_for(start_verisim(WORDS(EXPORT("set")), attach_terminal)).status;
}

static void test_real_frames_need_consent(void)
{
    make_ward();
    train();

    const char *before = fingerprint(".");

    FAIL(WORDS("3 real frames", "--confirm-real"), EXPORT("set"));
    g_assert_cmpint(export_answering("\n"), ==, 1);
    g_assert_cmpint(export_answering("no\n"), ==, 1);
    g_assert_cmpstr(fingerprint("."), ==, before);
    g_assert_cmpint(export_answering("y\n"), ==, 0);
    g_assert_cmpuint(count_files("set/images"), ==, 2L * STUDY_FRAMES);
    assert_count(SUCCEED("export", "study", "--run", "a", "--out", "usual", "--confirm-real"),
                 "real", 0);
}

static void test_only_the_project_knows_the_names(void)
{
    make_ward();
    train();

    JsonObject *first = SUCCEED(EXPORT("first"), "--confirm-real");
    JsonObject *frame = find_entry(json_at(vs_json_text(first, "key")), "frames", "source",
                                   "ward/images/Roe1957_1.png");
    const char *image = text_of("images/%s.png", vs_json_text(frame, "name"));
    const VsImage *source = picture_at("ward/images/Roe1957_1.png");
    const gsize size = 3L * source->width * source->height;

    assert_holds(vs_json_text(first, "key"), "study/keys/");
    assert_text(frame, "source_group", "Roe1957");
    g_assert_cmpmem(picture_at(text_of("first/%s", image))->pixels, size, source->pixels, size);

    SUCCEED(EXPORT("again"), "--confirm-real");
    g_assert_cmpstr(fingerprint("again"), ==, fingerprint("first"));
    g_assert_true(vs_file_remove("study/keys", NULL));
    SUCCEED(EXPORT("other"), "--confirm-real");
    g_assert_false(exists(text_of("other/%s", image)));
}

static void test_out_of_body_frames_stay(void)
{
    g_autoptr(VsImage) drapes = vs_image_new(67, 45, NULL);

    for (int i = 0; i < 67 * 45; i++)
        memcpy(drapes->pixels + 3L * i, (guint8[]){40, 100 + i % 67, 150 + i / 67}, 3);
    make_ward();
    g_assert_true(vs_image_write(drapes, "ward/images/Roe1957_2.png", NULL));
    train();

    JsonObject *answer = SUCCEED(EXPORT("set"), "--confirm-real");

    assert_count(answer, "real", STUDY_FRAMES - 1);
    assert_text(find_entry(answer, "left_out", "file", "Roe1957_2.png"), "reason", "out-of-body");
    assert_count(json_at("set/manifest.json"), "real_left_out", 1);
    g_assert_cmpuint(objects_of(json_at("set/manifest.json"), "left_out")->len, ==, 0);
    assert_count(SUCCEED(EXPORT("all"), "--confirm-real", "--with-out-of-body"), "real",
                 STUDY_FRAMES);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/privacy/real-frames-need-consent", test_real_frames_need_consent);
    add_test("/privacy/only-the-project-knows-the-names", test_only_the_project_knows_the_names);
    add_test("/privacy/out-of-body-frames-stay", test_out_of_body_frames_stay);
    return g_test_run();
}
