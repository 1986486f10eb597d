/* Choosing methods and terms, and their feature networks, through the command line. */
#include "tests/app/driver.h"

#include "app/project/run-checkpoints.h"
#include "engine/base/file.h"
#include "tests/support/stand-ins.h"

#define SMALL                                                                                      \
    "--size", "32x32", "--set", "generator_width=4", "--set", "generator_blocks=1", "--set",       \
        "discriminator_width=4"
#define START(run, method) "train", "study", "--run", run, "--method", method, SMALL

static gboolean lists(JsonObject *part, const char *setting)
{
    const GPtrArray *settings = objects_of(part, "settings");

    for (guint i = 0; i < settings->len; i++)
        if (g_str_equal(vs_json_text(settings->pdata[i], "name"), setting))
            return TRUE;
    return FALSE;
}

static void test_only_used_settings(void)
{
    JsonObject *answer = SUCCEED("methods");
    JsonObject *cyclegan = find_entry(answer, "methods", "name", "cyclegan");

    g_assert_true(lists(cyclegan, "lambda_cycle") && lists(cyclegan, "batch"));
    g_assert_false(lists(cyclegan, "lambda_nce") || lists(cyclegan, "lambda_ss"));
    g_assert_false(lists(find_entry(answer, "methods", "name", "constructs"), "pool_size"));
    g_assert_true(lists(find_entry(answer, "terms", "name", "vgg"), "feature_network"));
    assert_holds(VERISIM("methods").out, "Only for cyclegan, gcgan.");

    make_study();
    MISUSE("cyclegan does not use lambda_ss, which is for +ss", START("a", "cyclegan"), "--set",
           "lambda_ss=1");
    MISUSE("+colour", START("a", "cyclegan+colour"));
    g_assert_false(exists("study/runs/a"));
}

static void test_terms_are_recorded(void)
{
    make_study();

    JsonObject *answer = SUCCEED(START("a", "cyclegan+scc+ss"), "--steps", "2");
    JsonObject *config = json_at("study/runs/a/config.json");

    assert_text(answer, "method", "cyclegan+ss+scc");
    g_assert_true(json_object_has_member(vs_json_object(answer, "losses"), "scc"));
    assert_text(vs_json_object(config, "settings"), "lambda_ss", "5");
    g_assert_null(vs_json_text(vs_json_object(config, "settings"), "nce_layers"));
    MISUSE("cannot become", START("a", "cyclegan"), "--resume");
    answer =
        SUCCEED(START("a", "cyclegan+scc+ss"), "--resume", "--steps", "3", "--set", "lambda_scc=0");
    g_assert_true(vs_json_is_true(answer, "exact"));
    SUCCEED("translate", "study/runs/a/model.safetensors", "plain/images", "--out", "out");
    SUCCEED("convert", "study/runs/a/model.safetensors", "--out", "a.pth");
}

static void test_missing_weights(void)
{
    vs_test_hide_weights();
    make_study();
    FAIL(WORDS("timm/vgg16.tv_in1k", "feature_network=resnet18"), START("a", "fesim"), "--preset",
         "paper");
    g_assert_false(exists("study/runs/a"));
}

static void test_feature_network_stays(void)
{
    vs_test_stand_in("vgg16");
    make_study();

    const char *file = text_of("%s/vgg16.stand-in.safetensors", vs_test_hide_weights());
    JsonObject *answer =
        SUCCEED(START("a", "fesim"), "--steps", "1", "--set", "feature_network=vgg16");
    g_autoptr(GBytes) bytes = vs_file_read(file, G_MAXINT32, NULL);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);

    assert_text(answer, "feature_network", "vgg16");
    assert_text(json_at("study/runs/a/config.json"), "feature_weights", digest);
    MISUSE("feature_network=vgg16", START("a", "fesim"), "--resume", "--set",
           "feature_network=resnet18");

    /* The checkpoint has the layers, so the file is not needed again. */
    g_assert_true(vs_file_remove(file, NULL));
    answer = SUCCEED(START("a", "fesim"), "--resume", "--steps", "2");
    g_assert_true(vs_json_is_true(answer, "exact"));

    /* As after a kill before the first checkpoint. */
    g_assert_true(vs_file_remove("study/runs/a/checkpoints", NULL));
    g_assert_true(vs_file_remove("study/runs/a/status.json", NULL));
    FAIL(WORDS("not those that the run began with"), START("a", "fesim"), "--resume");
}

/* The classes that the label head of a new run names. */
static gint64 label_classes(const char *project)
{
    SUCCEED("train", project, "--run", "a", "--method", "constructs+mask", SMALL, "--steps", "2");

    g_autoptr(VsCheckpoint) checkpoint = vs_checkpoint_read(text_of("%s/runs/a", project), NULL);

    return vs_tensor_set_find(checkpoint->state, "M.score.bias")->dims[0];
}

static void test_mask_with_any_share_of_masks(void)
{
    vs_test_stand_in("resnet18");
    make_study();

    const gint64 classes = label_classes("study");

    g_assert_cmpint(classes, >, 2);
    SUCCEED("simulate", "--out", "few", "--count", "1", "--size", "67x45", "--look", "camera");
    g_assert_true(vs_file_remove("camera/masks", NULL));
    SUCCEED("new", "none", "--synthetic", "plain", "--real", "camera");
    g_assert_cmpint(label_classes("none"), ==, classes);
    SUCCEED("new", "some", "--synthetic", "plain", "--real", "camera");
    SUCCEED("add", "some", "--real", "few", "--split", "train");
    g_assert_cmpint(label_classes("some"), >=, 2);
    g_assert_true(vs_json_is_true(
        SUCCEED("train", "some", "--run", "a", "--resume", "--steps", "3"), "exact"));

    SUCCEED("new", "bare", "--synthetic", "camera", "--real", "plain");
    FAIL(WORDS("+mask needs", "+texture"), "train", "bare", "--run", "a", "--method", "cut+mask",
         SMALL);
    g_assert_false(exists("bare/runs/a"));
    SUCCEED("train", "bare", "--run", "a", "--method", "cut+texture", SMALL, "--steps", "2");
}

#define BY_DEFAULT(project, run) "train", project, "--run", run, SMALL, "--steps", "1"

static void test_default(void)
{
    vs_test_hide_weights();
    make_study();
    assert_holds(VERISIM(BY_DEFAULT("study", "offline")).err, "timm/resnet18");
    assert_text(json_at("study/runs/offline/config.json"), "method", "constructs");

    vs_test_stand_in("resnet18");
    assert_text(SUCCEED(BY_DEFAULT("study", "a")), "method", "constructs+mask");
    assert_text(SUCCEED(BY_DEFAULT("study", "b"), "--preset", "paper", "--set", "nce_layers=0,4"),
                "method", "constructs");
    assert_text(SUCCEED("train", "study", "--run", "offline", "--resume", "--steps", "2"), "method",
                "constructs");
    g_assert_true(vs_file_remove("plain/masks", NULL));
    SUCCEED("new", "bare", "--synthetic", "plain", "--real", "camera");
    assert_text(SUCCEED(BY_DEFAULT("bare", "a")), "method", "constructs");
}

static void test_default_with_one_match(void)
{
    vs_test_stand_in("resnet18");
    make_study();

    JsonObject *domains = vs_json_object(SUCCEED("classes", "study"), "domains");
    const GPtrArray *classes = objects_of(vs_json_object(domains, "synthetic"), "classes");
    const char *one =
        vs_json_text(objects_of(vs_json_object(domains, "real"), "classes")->pdata[1], "name");
    const char *rows = "domain,name,match\n";

    for (guint i = 0; i < classes->len; i++)
        rows = text_of("%ssynthetic,%s,%s\n", rows, vs_json_text(classes->pdata[i], "name"), one);
    put_file("one.csv", rows, -1);
    assert_count(SUCCEED("classes", "study", "--classes", "one.csv"), "shared_classes", 1);
    assert_text(SUCCEED(BY_DEFAULT("study", "a")), "method", "constructs");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/methods/only-used-settings", test_only_used_settings);
    add_test("/methods/terms-are-recorded", test_terms_are_recorded);
    add_test("/methods/missing-weights", test_missing_weights);
    add_test("/methods/feature-network-stays", test_feature_network_stays);
    add_test("/methods/mask-with-any-share-of-masks", test_mask_with_any_share_of_masks);
    add_test("/methods/default", test_default);
    add_test("/methods/default-with-one-match", test_default_with_one_match);
    return g_test_run();
}
