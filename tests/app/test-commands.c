/* The command line's contract, and the whole job on simulated frames. */
#include "tests/app/driver.h"

#include "engine/base/resize.h"
#include "engine/media/image-file.h"
#include "engine/media/mask-file.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <math.h>

static void test_help(void)
{
    Ending overview = VERISIM("--help");

    g_assert_cmpint(overview.status, ==, 0);
    for (const char *const *name = WORDS("doctor", "simulate", "inspect", "new", "add", "train",
                                         "methods", "translate", "export", "open");
         *name; name++) {
        Ending help = VERISIM(*name, "--help");
        assert_holds(overview.out, text_of("\n  %s ", *name));
        g_assert_cmpint(help.status, ==, 0);
        assert_holds(help.out, text_of("verisim %s", *name));
        assert_holds(help.out, "--json");
        MISUSE("--nonsense", *name, "--nonsense");
    }
}

static void test_wrong_usage(void)
{
    MISUSE("trian", "trian");
    MISUSE("PATH", "inspect");
    MISUSE("two", "inspect", "one", "two");
    MISUSE("--out", "simulate");
    MISUSE("empty", "simulate", "--out", "");
    MISUSE("--count", "simulate", "--out", "x", "--count", "many");
    MISUSE("12by4", "simulate", "--out", "x", "--size", "12by4");
    MISUSE("shiny", "simulate", "--out", "x", "--look", "shiny");
    MISUSE("--real", "new", "study", "--synthetic", "x");
    MISUSE("--synthetic|--real", "add", "study");
    MISUSE("holdout", "add", "study", "--real", "x", "--split", "holdout");
    MISUSE("--real-masks", "add", "study", "--synthetic", "x", "--real-masks", "y");
    MISUSE("--run", "train", "study");
    MISUSE("INPUT", "translate", "model", "--out", "x");
    MISUSE("tape", "export", "study", "--run", "a", "--out", "x", "--format", "tape");
    MISUSE("tpu", "doctor", "--device", "tpu");
    MISUSE("f8", "doctor", "--precision", "f8");
    assert_holds(vs_json_text(answer_of(VERISIM("doctor", "--what", "--json"), 2), "error"),
                 "--what");
    g_assert_cmpuint(count_files("."), ==, 0);
}

static void test_doctor(void)
{
    JsonObject *report = SUCCEED("doctor", "--precision", "f32");
    JsonObject *cuda = vs_json_object(report, "cuda");

    assert_text(report, "device", "cpu");
    assert_text(report, "precision", "f32");
    assert_text(report, "default_preset", "quick");
    if (!json_object_get_boolean_member(cuda, "built"))
        FAIL(WORDS(vs_json_text(cuda, "reason")), "doctor", "--device", "cuda");
}

static void test_methods(void)
{
    JsonObject *answer = SUCCEED("methods");
    JsonObject *constructs = find_entry(answer, "methods", "name", "constructs");
    JsonObject *cut = find_entry(answer, "methods", "name", "cut");

    g_assert_true(json_object_get_boolean_member(constructs, "default"));
    assert_text(find_entry(constructs, "settings", "name", "generator_width"), "paper", "64");
    assert_text(find_entry(cut, "settings", "name", "lambda_ss"), "paper", "0");
    assert_holds(VERISIM("methods").out, "learning_rate");
}

static void test_links_no_toolkit(void)
{
    g_setenv("LD_TRACE_LOADED_OBJECTS", "1", TRUE);
    Ending libraries = VERISIM("doctor");
    g_unsetenv("LD_TRACE_LOADED_OBJECTS");

    assert_holds(libraries.out, "libglib");
    g_assert_null(strstr(libraries.out, "libgtk"));
}

static void test_opens_the_studio(void)
{
    const char *real = text_of("%s", g_getenv("VERISIM"));

    make_study();
    copy_file(real, "build/app/cli/verisim");
    g_setenv("VERISIM", "build/app/cli/verisim", TRUE);
    FAIL(WORDS("build/ui/verisim-studio"), "open", "study");
    put_file("build/ui/verisim-studio", "#!/bin/sh\necho \"$# ${1##*/}\"\n", -1);
    g_assert_cmpstr(VERISIM("open", "study").out, ==, "1 study\n");
    g_assert_cmpstr(wait_for(start_verisim(WORDS(NULL), NULL)).out, ==, "0 \n");
    FAIL(WORDS("plain"), "open", "plain");
    g_setenv("VERISIM", real, TRUE);
}

static void assert_same_labels(const char *first, const char *second)
{
    g_autoptr(VsMask) a = vs_mask_read(first, NULL, NULL);
    g_autoptr(VsMask) b = vs_mask_read(second, NULL, NULL);

    g_assert_cmpint(a->width, ==, b->width);
    g_assert_cmpmem(a->values, sizeof(guint32) * a->width * a->height, b->values,
                    sizeof(guint32) * b->width * b->height);
}

static void assert_size(const char *path, int width, int height)
{
    g_assert_cmpint(picture_at(path)->width, ==, width);
    g_assert_cmpint(picture_at(path)->height, ==, height);
}

static void test_whole_job(void)
{
    make_folders();
    const char *plain = fingerprint("plain"), *camera = fingerprint("camera");

    JsonObject *folder = SUCCEED("inspect", "plain");
    assert_text(folder, "layout", "images+masks");
    assert_count(folder, "frames", STUDY_FRAMES);
    assert_count(folder, "masks", STUDY_FRAMES);
    assert_count(find_entry(folder, "classes", "name", "liver"), "value", 1);
    g_assert_cmpuint(objects_of(folder, "problems")->len, ==, 0);

    JsonObject *project = SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");
    assert_count(project, "synthetic", STUDY_FRAMES);
    assert_count(project, "real", STUDY_FRAMES);

    Ending training = VERISIM("train", "study", "--run", "a", TINY_SETTINGS, "--steps=4", "--json");
    JsonObject *run = answer_of(training, 0);
    g_autoptr(GList) losses = json_object_get_values(vs_json_object(run, "losses"));
    assert_holds(training.err, "4 of 4, 0 s left");
    assert_count(run, "steps", 4);
    g_assert_cmpfloat(json_object_get_double_member(run, "seconds_per_step"), >, 0);
    g_assert_cmpuint(g_list_length(losses), >=, 3);
    for (const GList *loss = losses; loss; loss = loss->next)
        g_assert_true(JSON_NODE_HOLDS_VALUE(loss->data) &&
                      isfinite(json_node_get_double(loss->data)));

    assert_count(SUCCEED("export", "study", "--run", "a", "--out", "set"), "images", STUDY_FRAMES);
    JsonObject *manifest = json_at("set/manifest.json");
    assert_text(vs_json_object(manifest, "run"), "model_sha256",
                fingerprint(vs_json_text(run, "model")));
    for (int i = 0; i < STUDY_FRAMES; i++) {
        JsonObject *frame = find_entry(manifest, "frames", "name", text_of("%06d", i));
        assert_text(frame, "split", "train");
        assert_size(text_of("set/%s", vs_json_text(frame, "image")), 67, 45);
        assert_same_labels(text_of("set/%s", vs_json_text(frame, "mask")),
                           text_of("plain/masks/%06d.png", i));
    }
    g_assert_cmpstr(fingerprint("set/images"), !=, fingerprint("plain/images"));
    assert_count(find_entry(SUCCEED("inspect", "set"), "classes", "name", "liver"), "value", 1);

    assert_count(SUCCEED("translate", "study/runs/a", "plain", "--out", "t"), "images",
                 STUDY_FRAMES);
    g_assert_cmpstr(fingerprint("t"), ==, fingerprint("set/images"));
    SUCCEED("translate", vs_json_text(run, "model"), "plain/images/000001.png", "--out", "one");
    g_assert_cmpstr(fingerprint("one/000001.png"), ==, fingerprint("t/000001.png"));
    SUCCEED("translate", "study/runs/a", "plain/images/000001.png", "--out", "own", "--native");
    assert_size("own/000001.png", 67, 45);
    g_assert_cmpstr(fingerprint("own"), !=, fingerprint("one"));

    g_assert_cmpstr(fingerprint("plain"), ==, plain);
    g_assert_cmpstr(fingerprint("camera"), ==, camera);
}

/* Some are smaller than the size that is trained at. The camera's masks hold 255. */
static void test_frames_of_many_sizes(void)
{
    static const VsSize sizes[] = {{853, 481}, {19, 23}, {40, 131}};

    make_folders();
    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const char *image_path = text_of("camera/images/%06u.png", i);
        const char *mask_path = text_of("camera/masks/%06u.png", i);
        g_autoptr(VsMask) small = vs_mask_read(mask_path, NULL, NULL);
        g_autoptr(VsMask) mask = vs_mask_resize(small, NULL, sizes[i], NULL);
        g_autoptr(VsImage) image = vs_image_resize(picture_at(image_path), NULL, sizes[i], NULL);
        g_assert_true(vs_image_write(image, image_path, NULL));
        g_assert_true(vs_mask_write(mask, NULL, mask_path, NULL));
    }
    SUCCEED("new", "study", "--synthetic", "camera", "--real", "plain");
    TRAIN("a", "--steps", "6", "--method", "cut");
    SUCCEED("export", "study", "--run", "a", "--out", "set");
    g_assert_true(json_object_get_boolean_member(
        find_entry(json_at("set/manifest.json"), "classes", "name", "255"), "ignored"));
    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        assert_size(text_of("set/images/%06u.png", i), sizes[i].width, sizes[i].height);
        assert_same_labels(text_of("set/masks/%06u.png", i), text_of("camera/masks/%06u.png", i));
    }
}

static void test_odd_names(void)
{
    static const char *const stems[] = {"a/same",     "b/same",  "a/it's \"odd\" %s; $(x)",
                                        "b/Größe 肝", "a/-dash", "a/latin\xe9"};
    const char *project = "my \"étude\"", *run = "first try's №1";

    make_folders();
    for (guint i = 0; i < G_N_ELEMENTS(stems); i++) {
        copy_file(text_of("plain/images/%06u.png", i % STUDY_FRAMES),
                  text_of("rénders 1/images/%s.png", stems[i]));
        copy_file(text_of("plain/masks/%06u.png", i % STUDY_FRAMES),
                  text_of("rénders 1/masks/%s.png", stems[i]));
    }
    g_setenv("LC_ALL", "C", TRUE);
    SUCCEED("new", project, "--synthetic", "rénders 1", "--real", "camera");
    JsonObject *trained = SUCCEED("train", project, "--run", run, TINY_SETTINGS, "--steps", "6");
    assert_text(trained, "run", run);
    SUCCEED("export", project, "--run", run, "--out", "the sët/");
    SUCCEED("translate", vs_json_text(trained, "model"), "rénders 1", "--out", "ôut");
    g_setenv("LC_ALL", "C.UTF-8", TRUE);

    g_assert_cmpuint(count_files("the sët/images"), ==, G_N_ELEMENTS(stems));
    g_assert_cmpuint(count_files("the sët/masks"), ==, G_N_ELEMENTS(stems));
    g_assert_cmpstr(fingerprint("ôut"), ==, fingerprint("the sët/images"));
    JsonObject *frame = find_entry(json_at("the sët/manifest.json"), "frames", "source", "肝.png");
    assert_same_labels(text_of("the sët/%s", vs_json_text(frame, "mask")),
                       "plain/masks/000000.png");
}

static void test_nothing_learns_from_a_test_group(void)
{
    make_study();
    TRAIN("before", "--steps", "8");
    SUCCEED("simulate", "--out", "held", "--count", "2", "--size", "67x45", "--seed", "7");
    SUCCEED("simulate", "--out", "kept", "--count", "2", "--size", "67x45", "--look", "camera",
            "--seed", "8");
    assert_count(SUCCEED("add", "study", "--synthetic", "held", "--split", "test"), "synthetic",
                 STUDY_FRAMES + 2);
    SUCCEED("add", "study", "--real", "kept", "--split", "test");
    TRAIN("after", "--steps", "8");
    g_assert_cmpstr(fingerprint("study/runs/after/model.safetensors"), ==,
                    fingerprint("study/runs/before/model.safetensors"));

    SUCCEED("export", "study", "--run", "after", "--out", "set");
    assert_text(find_entry(json_at("set/manifest.json"), "frames", "name", "held_000001"), "split",
                "test");

    SUCCEED("add", "study", "--real", "camera", "--split", "test");
    FAIL(WORDS("camera/images", "test split"), "train", "study", "--run", "after", "--resume",
         "--steps", "9");
    FAIL(WORDS("no real frame"), "train", "study", "--run", "none", TINY_SETTINGS);
}

static const char *model_with(const char *run, const char *setting)
{
    return fingerprint(vs_json_text(TRAIN(run, "--steps", "3", "--set", setting), "model"));
}

static void test_shapes_teach_as_masks_do(void)
{
    static const char *const formats[] = {"folder", "coco"};

    make_study();
    TRAIN("first", "--steps", "1");
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        const char *project = text_of("from-%s", formats[i]);

        SUCCEED("export", "study", "--run", "first", "--format", formats[i], "--out", formats[i]);
        SUCCEED("new", project, "--synthetic", formats[i], "--real", "camera");
        SUCCEED("train", project, "--run", "second", TINY_SETTINGS, "--steps", "3");
    }
    g_assert_cmpstr(fingerprint("from-coco/runs/second/model.safetensors"), ==,
                    fingerprint("from-folder/runs/second/model.safetensors"));
}

static void test_settings_reach_the_trainer(void)
{
    make_study();
    const char *usual = model_with("usual", "mask_guidance=true");

    g_assert_cmpstr(model_with("again", "field_of_view=true"), ==, usual);
    g_assert_cmpstr(model_with("seed", "seed=5"), !=, usual);
    g_assert_cmpstr(model_with("border", "field_of_view=false"), !=, usual);
    g_assert_cmpstr(model_with("unguided", "mask_guidance=false"), !=, usual);

    /* Real frames without masks leave nothing to guide by. */
    g_assert_no_errno(g_rename("camera/images", "bare"));
    g_assert_no_errno(g_rename("camera", "plain/.elsewhere"));
    g_assert_no_errno(g_rename("study", "old"));
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "bare");
    g_assert_cmpstr(model_with("on", "mask_guidance=true"), ==,
                    model_with("off", "mask_guidance=false"));
}

static void test_translates_as_pytorch(void)
{
    g_autofree char *golden = vs_test_shared_path("golden");

    if (!golden)
        return;
    SUCCEED("translate", text_of("%s/cut_net_G.pth", golden), text_of("%s/input.png", golden),
            "--out", "out", "--precision", "f32");

    const VsImage *ours = picture_at("out/input.png");
    const VsImage *theirs = picture_at(text_of("%s/cut_net_G.png", golden));
    assert_size("out/input.png", theirs->width, theirs->height);
    for (int i = 0; i < 3 * theirs->width * theirs->height; i++)
        g_assert_cmpint(abs(ours->pixels[i] - theirs->pixels[i]), <=, 1);
}

static void test_tasks_need_mpi(void)
{
    const char *const *words = WORDS("train", "study", "--run", "a", TINY_SETTINGS, "--steps", "1");

    make_study();
    for (const char *const *rank = WORDS("SLURM_PROCID=0", "SLURM_PROCID=1"); *rank; rank++) {
        const char *const *srun =
            WORDS("env", "VERISIM_MPI_MODULE=", "SLURM_STEP_NUM_TASKS=2", *rank);

        assert_ending(wait_for(start_under(srun, words, NULL)), 1, WORDS("2 tasks", "no MPI"));
        g_assert_false(exists("study/runs/a"));
    }

    /* The script of a batch job is one process, however many tasks the job may start. */
    const char *const *sbatch =
        WORDS("env", "VERISIM_MPI_MODULE=", "SLURM_NTASKS=2", "SLURM_PROCID=0");
    assert_ending(wait_for(start_under(sbatch, words, NULL)), 0, WORDS("quick"));
}

static void test_colour_classes_show_as_colours(void)
{
    g_autoptr(VsImage) mask = vs_image_new(67, 45, NULL);

    memcpy(mask->pixels, (const guint8[]){0xff, 0x80, 0x01}, 3);
    make_folders();
    for (int i = 0; i < STUDY_FRAMES; i++)
        g_assert_true(vs_image_write(mask, text_of("plain/masks/%06d.png", i), NULL));
    g_assert_no_errno(remove("plain/classes.json"));
    assert_holds(VERISIM("inspect", "plain").out, "   #ff8001  ");
    g_assert_null(strstr(VERISIM("inspect", "plain").out, "16744449"));
    g_assert_null(strchr(VERISIM("inspect", "camera").out, '#'));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/commands/help", test_help);
    add_test("/commands/wrong-usage", test_wrong_usage);
    add_test("/commands/doctor", test_doctor);
    add_test("/commands/methods", test_methods);
    add_test("/commands/links-no-toolkit", test_links_no_toolkit);
    add_test("/commands/opens-the-studio", test_opens_the_studio);
    add_test("/commands/whole-job", test_whole_job);
    add_test("/commands/frames-of-many-sizes", test_frames_of_many_sizes);
    add_test("/commands/odd-names", test_odd_names);
    add_test("/commands/nothing-learns-from-a-test-group", test_nothing_learns_from_a_test_group);
    add_test("/commands/shapes-teach-as-masks-do", test_shapes_teach_as_masks_do);
    add_test("/commands/settings-reach-the-trainer", test_settings_reach_the_trainer);
    add_test("/commands/translates-as-pytorch", test_translates_as_pytorch);
    add_test("/commands/tasks-need-mpi", test_tasks_need_mpi);
    add_test("/commands/colour-classes-show-as-colours", test_colour_classes_show_as_colours);
    return g_test_run();
}
