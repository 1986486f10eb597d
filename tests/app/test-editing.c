/* The commands that edit a project, and what training and export make of the edits. */
#include "tests/app/driver.h"

#include <stdio.h>

static JsonObject *domain_of(JsonObject *answer, const char *name)
{
    return vs_json_object(vs_json_object(answer, "domains"), name);
}

static void test_classes(void)
{
    make_folders();
    put_file("bad.csv", "class,name\nspleen,lien\n", -1);
    FAIL(WORDS("bad.csv", "spleen"), "new", "study", "--synthetic", "plain", "--real", "camera",
         "--classes", "bad.csv");
    g_assert_false(exists("study"));

    put_file("good.csv", "domain;class;name\r\nsynthetic;fat;liver\r\n", -1);
    assert_count(SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera", "--classes",
                         "good.csv"),
                 "shared_classes", 4);
    assert_holds(VERISIM("classes", "study", "--out", "all.csv").out, "fat (unmatched)");
    FAIL(WORDS("all.csv", "not overwritten"), "classes", "study", "--out", "all.csv");
    assert_count(SUCCEED("classes", "study", "--reset"), "shared_classes", 5);
    assert_count(SUCCEED("classes", "study", "--classes", "all.csv"), "shared_classes", 4);

    JsonObject *answer = SUCCEED("inspect", "study");

    assert_text(answer, "layout", "project");
    assert_count(answer, "frames", 2L * STUDY_FRAMES);
    assert_text(find_entry(answer, "matches", "name", "liver"), "by", "name");
    g_assert_null(vs_json_text(find_entry(answer, "matches", "name", "fat"), "by"));
}

static void test_splits(void)
{
    make_study();
    for (int i = 0; i < STUDY_FRAMES; i++)
        copy_file(text_of("camera/images/%06d.png", i), text_of("more/%d_100.png", i + 1));
    SUCCEED("add", "study", "--real", "more");
    assert_text(find_entry(SUCCEED("splits", "study", "--test", "1,2"), "groups", "name", "2"),
                "split", "test");
    assert_holds(VERISIM("inspect", "study").out, "2 real frames are in another split too");
    assert_holds(VERISIM("splits", "study", "--deal", "4/1/1", "--domain", "real").out,
                 "4 train, 1 validation, 1 test");
    MISUSE("three numbers", "splits", "study", "--deal", "80/20");
    FAIL(WORDS("no group “9”"), "splits", "study", "--test", "9");
}

static void test_left_out_is_not_used(void)
{
    make_study();
    MISUSE("--domain", "leave-out", "study", "--frame", "000001");
    SUCCEED("leave-out", "study", "--frame", "000001", "--domain", "synthetic");
    TRAIN("first", "--steps", "1");

    JsonObject *learned =
        objects_of(json_at("study/runs/first/frames.json"), "synthetic")->pdata[0];

    g_assert_cmpuint(objects_of(learned, "frames")->len, ==, STUDY_FRAMES - 1);
    assert_count(SUCCEED("export", "study", "--run", "first", "--out", "less"), "images",
                 STUDY_FRAMES - 1);
    g_assert_false(exists("less/images/000001.png"));
    SUCCEED("bring-back", "study", "--all");
    assert_count(SUCCEED("export", "study", "--run", "first", "--out", "all"), "images",
                 STUDY_FRAMES);
}

static void test_resuming_after_a_move(void)
{
    make_study();
    TRAIN("first", "--steps", "1");
    g_assert_no_errno(rename("camera", "elsewhere"));
    FAIL(WORDS("plain", "cannot take the place"), "relink", "study", "plain");
    SUCCEED("relink", "study", "elsewhere");
    assert_count(SUCCEED("train", "study", "--run", "first", "--resume", "--steps", "2"), "steps",
                 2);
    assert_count(domain_of(SUCCEED("remove", "study", "elsewhere"), "real"), "masks", 0);
    g_assert_cmpuint(count_files("elsewhere/images"), ==, STUDY_FRAMES);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/editing/classes", test_classes);
    add_test("/editing/splits", test_splits);
    add_test("/editing/left-out-is-not-used", test_left_out_is_not_used);
    add_test("/editing/resuming-after-a-move", test_resuming_after_a_move);
    return g_test_run();
}
