/* Bad input gets a message that names the file and the cause, and loses nothing. */
#include "tests/app/driver.h"

#include "engine/base/tensor-set.h"
#include "engine/media/mask-file.h"
#include "engine/media/weights.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

static void make_run(void)
{
    make_study();
    TRAIN("a", "--steps", "2");
}

static void test_missing_and_empty_folders(void)
{
    make_run();
    g_assert_no_errno(g_mkdir("hollow", 0777));
    const char *before = fingerprint(".");

    for (const char *const *bad = WORDS("nowhere", "hollow"); *bad; bad++) {
        FAIL(WORDS(*bad), "inspect", *bad);
        FAIL(WORDS(*bad), "new", "other", "--synthetic", "plain", "--real", *bad);
        FAIL(WORDS(*bad), "add", "study", "--synthetic", *bad);
        FAIL(WORDS(*bad), "train", *bad, "--run", "a");
        FAIL(WORDS(*bad), "translate", "study/runs/a", *bad, "--out", "out");
        FAIL(WORDS(*bad), "translate", *bad, "plain", "--out", "out");
        FAIL(WORDS(*bad), "export", *bad, "--run", "a", "--out", "out");
    }
    FAIL(WORDS("“b”", "Its runs are: a"), "export", "study", "--run", "b", "--out", "out");
    FAIL(WORDS("“b”"), "train", "study", "--run", "b", "--resume");
    g_assert_cmpstr(fingerprint("."), ==, before);

    g_assert_no_errno(g_rename("plain", "moved"));
    FAIL(WORDS("plain", "no longer there"), "export", "study", "--run", "a", "--out", "out");
    FAIL(WORDS("plain/images", "No such file"), "train", "study", "--run", "b", TINY_SETTINGS);
    g_assert_cmpuint(count_files("study/runs"), ==, 1);
}

static void test_damaged_and_blank_frames(void)
{
    make_folders();
    for (const char *const *folder = WORDS("plain", "camera"); *folder; folder++) {
        cut_in_half(text_of("%s/images/000000.png", *folder));
        put_black_picture(text_of("%s/images/000001.png", *folder), 67, 45);
    }

    JsonObject *project = SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
    assert_text(find_entry(project, "problems", "file", "camera/images/000000.png"), "reason",
                "unreadable");
    assert_text(find_entry(project, "problems", "file", "camera/images/000001.png"), "reason",
                "blank");
    assert_holds(VERISIM("inspect", "plain").out, "plain/images/000001.png");

    TRAIN("a", "--steps", "3");
    JsonObject *real = objects_of(json_at("study/runs/a/frames.json"), "real")->pdata[0];
    g_assert_cmpuint(objects_of(real, "frames")->len, ==, 1);

    assert_count(SUCCEED("export", "study", "--run", "a", "--out", "set"), "images", 1);
    assert_text(find_entry(json_at("set/manifest.json"), "left_out", "file", "000001.png"),
                "reason", "blank");
    g_assert_cmpuint(count_files("set/masks"), ==, 1);

    JsonObject *translated = SUCCEED("translate", "study/runs/a", "plain", "--out", "t");
    assert_count(translated, "images", 2);
    find_entry(translated, "skipped", "file", "plain/images/000000.png");
    FAIL(WORDS("000000.png"), "translate", "study/runs/a", "plain/images/000000.png", "--out", "u");
    g_assert_false(exists("u"));
}

static void test_unequal_shares_are_told_before_training(void)
{
    make_folders();
    SUCCEED("simulate", "--out", "twin", "--count", text_of("%d", STUDY_FRAMES), "--size", "67x45");
    Ending even = VERISIM("new", "even", "--synthetic", "plain", "--real", "twin");
    g_assert_cmpint(even.status, ==, 0);
    g_assert_null(strstr(even.out, "unequal"));
    for (int i = 0; i < STUDY_FRAMES; i++) {
        const char *path = text_of("camera/masks/%06d.png", i);
        g_autoptr(VsMask) mask = vs_mask_read(path, NULL, NULL);

        for (int pixel = 1; pixel < mask->width * mask->height; pixel++)
            mask->values[pixel] = mask->values[0];
        g_assert_true(vs_mask_write(mask, NULL, path, NULL));
    }
    assert_holds(VERISIM("new", "study", "--synthetic", "plain", "--real", "camera").out,
                 "Class shares are unequal");
}

static void test_frames_damaged_later(void)
{
    make_run();
    cut_in_half("plain/images/000000.png");
    cut_in_half("plain/masks/000001.png");

    JsonObject *exported = SUCCEED("export", "study", "--run", "a", "--out", "set");
    assert_count(exported, "images", 1);
    assert_count(exported, "masks", 1);
    assert_text(find_entry(exported, "left_out", "file", "000000.png"), "reason", "unreadable");
    assert_text(find_entry(exported, "left_out", "file", "000001.png"), "reason", "bad-mask");
    g_assert_cmpuint(count_files("set/images"), ==, 1);

    FAIL(WORDS("plain/", "checkpoint of step"), "train", "study", "--run", "a", "--resume",
         "--steps", "20");
    assert_text(json_at("study/runs/a/status.json"), "state", "failed");

    cut_in_half("plain/images/000002.png");
    FAIL(WORDS("000002.png"), "export", "study", "--run", "a", "--out", "none");
    g_assert_false(exists("none"));
}

static void test_damaged_models_and_runs(void)
{
    g_autoptr(VsTensorSet) other = vs_tensor_set_new();

    make_run();
    vs_tensor_set_add(other, "fc.weight", 1, (gint64[]){4}, NULL);
    g_assert_true(vs_weights_write(other, "classifier.safetensors", NULL));
    put_file("text.pth", "This is no model.", -1);
    put_file("empty.pth", "", 0);
    cut_in_half("study/runs/a/model.safetensors");
    for (const char *const *model =
             WORDS("classifier.safetensors", "text.pth", "empty.pth", "study/runs/a");
         *model; model++)
        FAIL(WORDS(*model), "translate", *model, "plain", "--out", "out");
    FAIL(WORDS("model.safetensors"), "export", "study", "--run", "a", "--out", "out");
    g_assert_false(exists("out"));

    /* The checkpoint still has the model. */
    SUCCEED("train", "study", "--run", "a", "--resume");
    SUCCEED("export", "study", "--run", "a", "--out", "out");

    for (const char *const *name = WORDS("frames.json", "changes.json", "config.json"); *name;
         name++) {
        cut_in_half(text_of("study/runs/a/%s", *name));
        FAIL(WORDS(*name, "damaged"), "train", "study", "--run", "a", "--resume", "--steps", "3");
    }
}

static void test_wrong_settings(void)
{
    static const char *const cases[][3] = {
        {"--set", "colour=red", "colour"},
        {"--set", "learning_rate", "KEY=VALUE"},
        {"--set", "learning_rate=1e-", "learning_rate"},
        {"--set", "learning_rate=nan", "learning_rate"},
        {"--set", "lambda_ss=-1", "lambda_ss"},
        {"--set", "batch=1.5", "batch"},
        {"--steps", "0", "steps"},
        {"--steps", "99999999999999999999", "steps"},
        {"--size", "8x8", "size"},
        {"--size", "256", "size"},
        {"--size", "66x64", "4"},
        {"--method", "magic", "magic"},
        {"--preset", "slow", "slow"},
        {"--run", "../escape", "../escape"},
    };

    make_study();
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        MISUSE(cases[i][2], "train", "study", "--run", "a", cases[i][0], cases[i][1]);
    g_assert_cmpuint(count_files("study/runs"), ==, 0);
}

static void limit_memory(G_GNUC_UNUSED gpointer data)
{
    setrlimit(RLIMIT_AS, &(struct rlimit){3UL << 30, 3UL << 30});
}

static void test_too_little_memory(void)
{
    const char *const *large =
        WORDS("train", "study", "--run", "a", "--preset", "paper", "--size", "2048x1024");

#ifdef __SANITIZE_ADDRESS__
    g_test_skip("AddressSanitizer cannot start in a limited address space");
    return;
#endif
    make_study();
    assert_ending(wait_for(start_verisim(large, limit_memory)), 1,
                  WORDS("Not enough memory", "GB"));
    g_assert_cmpuint(count_files("study/runs"), ==, 0);
}

/* The nearest to a full disk that needs no privileges: small files fit, and a write of more fails.
 */
static void limit_files(G_GNUC_UNUSED gpointer data)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
}

static void fail_to_write(const char *file, const char *const *words)
{
    assert_ending(wait_for(start_verisim(words, limit_files)), 1, WORDS(file, "File too large"));
}

static void test_full_disk(void)
{
    make_run();
    const char *model = fingerprint("study/runs/a/model.safetensors");
    const char *checkpoints = fingerprint("study/runs/a/checkpoints");
    guint entries = count_files(".");

    fail_to_write("model.safetensors",
                  WORDS("train", "study", "--run", "a", "--resume", "--steps", "4"));
    g_assert_cmpstr(fingerprint("study/runs/a/model.safetensors"), ==, model);
    g_assert_cmpstr(fingerprint("study/runs/a/checkpoints"), ==, checkpoints);
    assert_count(SUCCEED("train", "study", "--run", "a", "--resume"), "steps", 4);

    fail_to_write("set.incomplete/", WORDS("export", "study", "--run", "a", "--out", "set"));
    g_assert_cmpuint(count_files("."), ==, entries);
    fail_to_write(".png", WORDS("translate", "study/runs/a", "camera", "--out", "t", "--native"));
    g_assert_cmpuint(count_files("t"), ==, 0);
}

static void test_originals_are_never_written(void)
{
    make_run();
    SUCCEED("export", "study", "--run", "a", "--out", "set");
    g_assert_no_errno(symlink("camera", "link"));
    const char *before = fingerprint(".");

    FAIL(WORDS("set", "never overwritten"), "export", "study", "--run", "a", "--out", "set");
    for (const char *const *out = WORDS("plain", "plain/new/set", "link/set"); *out; out++)
        FAIL(WORDS(*out, "never writes"), "export", "study", "--run", "a", "--out", *out);
    FAIL(WORDS("link/images", "originals"), "translate", "study/runs/a", "camera", "--out",
         "link/images");
    FAIL(WORDS("plain/masks/000000.png"), "translate", "study/runs/a", "plain", "--out",
         "plain/masks");
    FAIL(WORDS("never overwritten"), "translate", "study/runs/a", "plain/images/000000.png",
         "--out", "plain/images");
    FAIL(WORDS("plain"), "simulate", "--out", "plain", "--seed", "9");
    FAIL(WORDS("study"), "new", "study", "--synthetic", "camera", "--real", "plain");
    g_assert_cmpstr(fingerprint("."), ==, before);

    g_assert_no_errno(g_mkdir("empty", 0777));
    SUCCEED("export", "study", "--run", "a", "--out", "empty");
    g_assert_cmpstr(fingerprint("empty"), ==, fingerprint("set"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/bad-input/missing-and-empty-folders", test_missing_and_empty_folders);
    add_test("/bad-input/damaged-and-blank-frames", test_damaged_and_blank_frames);
    add_test("/bad-input/unequal-shares", test_unequal_shares_are_told_before_training);
    add_test("/bad-input/frames-damaged-later", test_frames_damaged_later);
    add_test("/bad-input/damaged-models-and-runs", test_damaged_models_and_runs);
    add_test("/bad-input/wrong-settings", test_wrong_settings);
    add_test("/bad-input/too-little-memory", test_too_little_memory);
    add_test("/bad-input/full-disk", test_full_disk);
    add_test("/bad-input/originals-are-never-written", test_originals_are_never_written);
    return g_test_run();
}
