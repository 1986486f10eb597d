/* What the project's segmenter learns from, how it is stored, and when it is out of date. */
#include "app/jobs/observing.h"
#include "app/segment/stored.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"
#include "tests/app/driver.h"
#include "tests/support/stand-ins.h"

#include <errno.h>
#include <glib/gstdio.h>

#define SEGMENT "segment", "study", "--steps", "1", "--size", "32x32"

/* The project study/, whose real frames are `videos` of `each` frames, from video1 on. */
static void make_videos(int videos, int each)
{
    SUCCEED("simulate", "--out", "plain", "--count", "2", "--size", "48x32");
    SUCCEED("simulate", "--out", "camera", "--look", "camera", "--size", "48x32", "--count",
            text_of("%d", videos * each));
    copy_file("camera/classes.json", "surgery/classes.json");
    for (int i = 0; i < videos * each; i++)
        for (const char *const *part = WORDS("images", "masks"); *part; part++)
            copy_file(text_of("camera/%s/%06d.png", *part, i),
                      text_of("surgery/%s/video%d_%d.png", *part, 1 + (i / each), i % each));
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "surgery");
}

static const VsSegmenter *stored(void)
{
    g_autoptr(VsProject) project = vs_project_open("study", NULL);
    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(project, NULL);
    VsSegmenter *segmenter = vs_segmenter_open("study", snapshot);

    g_test_queue_destroy((GDestroyNotify)vs_segmenter_free, segmenter);
    return segmenter;
}

static guint count_of_video(const GPtrArray *frames, const char *video)
{
    guint count = 0;

    for (guint i = 0; i < frames->len; i++)
        count += g_str_equal(((const VsFrame *)frames->pdata[i])->group, video);
    return count;
}

static void test_division(void)
{
    make_videos(13, 2);
    SUCCEED("splits", "study", "--test", "video1");

    const VsLessons *lessons = stored()->lessons;

    g_assert_cmpuint(lessons->learned->len, ==, 20);
    g_assert_cmpuint(lessons->held_out->len, ==, 4);
    g_assert_false(lessons->videos_unknown);
    g_assert_cmpuint(count_of_video(lessons->learned, "video1"), ==, 0);
    g_assert_cmpuint(count_of_video(lessons->held_out, "video1"), ==, 0);
    for (guint i = 0; i < lessons->held_out->len; i++)
        g_assert_cmpuint(
            count_of_video(lessons->learned, ((VsFrame *)lessons->held_out->pdata[i])->group), ==,
            0);

    SUCCEED("splits", "study", "--validation", "video2");
    SUCCEED("leave-out", "study", "--frame", "video3_0");
    g_assert_cmpint(g_remove("surgery/masks/video4_0.png"), ==, 0);
    lessons = stored()->lessons;
    g_assert_cmpuint(lessons->held_out->len, ==, 2);
    g_assert_cmpuint(count_of_video(lessons->held_out, "video2"), ==, 2);
    g_assert_cmpuint(lessons->learned->len, ==, 20);
    g_assert_cmpuint(lessons->lost_masks, ==, 1);
}

static void test_plain_folder(void)
{
    make_videos(1, 12);
    FAIL(WORDS("only “video1”", "FID"), SEGMENT);
    g_assert_true(vs_file_remove("study", NULL));
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "camera");

    const VsLessons *lessons = stored()->lessons;

    g_assert_true(lessons->videos_unknown);
    g_assert_cmpuint(lessons->learned->len, ==, 10);
    g_assert_cmpstr(((VsFrame *)lessons->held_out->pdata[0])->name, ==, "000010");
}

static void test_lacks(void)
{
    vs_test_hide_weights();
    make_videos(3, 2);
    FAIL(WORDS("resnet18", "HF_HUB_OFFLINE", "VERISIM_WEIGHTS"), SEGMENT);
    g_assert_cmpint(stored()->state, ==, VS_SEGMENTER_ABSENT);
    MISUSE("multiples of 32", "segment", "study", "--size", "40x32");
    MISUSE("resnet50", "segment", "study", "--encoder", "dinov2-small");
    MISUSE("--steps", "segment", "study", "--steps", "0");
    SUCCEED("splits", "study", "--test", "video1");
    FAIL(WORDS("Too few", "would have 2"), SEGMENT);
    SUCCEED("splits", "study", "--test", "video2,video3");
    FAIL(WORDS("train split"), SEGMENT);
    g_assert_true(vs_file_remove("study", NULL) && vs_file_remove("surgery/masks", NULL));
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "surgery");
    FAIL(WORDS("has none", "need no segmenter"), SEGMENT);
    g_assert_cmpint(stored()->state, ==, VS_SEGMENTER_IMPOSSIBLE);
}

static void assert_stale(const char *reason)
{
    const VsSegmenter *segmenter = stored();

    g_assert_cmpint(segmenter->state, ==, VS_SEGMENTER_STALE);
    assert_holds(segmenter->reason, reason);
    g_assert_null(vs_segmenter_observe(segmenter, NULL, NULL));
}

static void edit_classes(const char *table)
{
    put_file("classes.csv", table, -1);
    SUCCEED("classes", "study", "--reset", "--classes", "classes.csv");
}

static void test_staleness(void)
{
    vs_test_stand_in("resnet18");
    make_videos(4, 2);
    SUCCEED("splits", "study", "--test", "video4");

    JsonObject *answer = SUCCEED(SEGMENT);
    const VsSegmenter *first = stored();
    g_autoptr(VsEngine) engine = vs_engine_new("cpu", "f32");
    g_autoptr(VsObserving) observing = vs_segmenter_observe(first, engine, NULL);
    g_autoptr(VsPlanes) logits =
        vs_observing_run(observing, picture_at("plain/images/000000.png"), NULL);

    g_assert_cmpfloat(first->miou, ==, json_object_get_double_member(answer, "miou"));
    g_assert_cmpint(logits->depth, ==, (int)objects_of(answer, "classes")->len);
    assert_count(vs_json_object(answer, "learned"), "frames", 4);

    edit_classes("domain,value,name\nreal,1,Leber\nsynthetic,1,Leber\n");
    copy_file("surgery/masks/video1_0.png", "kept.png");
    copy_file("kept.png", "surgery/masks/video4_0.png");
    g_assert_cmpstr(stored()->identity, ==, first->identity);
    copy_file("surgery/masks/video2_0.png", "surgery/masks/video1_0.png");
    assert_stale("masks");
    copy_file("kept.png", "surgery/masks/video1_0.png");
    edit_classes("domain,value,ignored\nreal,1,yes\n");
    assert_stale("classes");
    SUCCEED("classes", "study", "--reset");
    g_assert_cmpstr(stored()->identity, ==, first->identity);
    SUCCEED("splits", "study", "--train", "video4", "--test", "video1");
    assert_stale("splits");
    SUCCEED("splits", "study", "--train", "video1", "--test", "video4");
    cut_in_half("study/segmenter/model.safetensors");
    assert_stale("damaged");
}

static int renames_left;

static int rename_or_fail(const char *from, const char *to)
{
    errno = ENOSPC;
    return renames_left-- > 0 ? rename(from, to) : -1;
}

/* Wherever a write fails, the project has the old segmenter or the new one. */
static void test_replaced_whole(void)
{
    static const VsFileSystem failing = {write, fsync, rename_or_fail};

    make_videos(3, 2);

    const VsLessons *lessons = stored()->lessons;
    const char *newest = NULL;
    int turn = 0;

    for (const char *const *allowed = WORDS("9", "0", "1", "2", "0", "1", "2", "9"); *allowed;
         allowed++) {
        g_autoptr(VsTensorSet) model = vs_tensor_set_new();
        g_autoptr(JsonObject) record = vs_document_new("verisim-segmenter");
        const char *mark = text_of("mark %d", turn++);
        g_autofd int lock = vs_segmenter_lock("study", NULL);

        g_assert_cmpint(lock, >=, 0);
        vs_tensor_set_put_text(model, "mark", mark);
        json_object_set_string_member(record, "mark", mark);
        renames_left = **allowed - '0';
        vs_file_set_system(&failing);
        newest = vs_segmenter_store("study", lessons, model, record, NULL) ? mark : NULL;
        vs_file_set_system(NULL);

        const VsSegmenter *segmenter = stored();

        g_assert_cmpstr(segmenter->reason, ==, NULL);

        g_autoptr(VsTensorSet) read = vs_weights_read(segmenter->model_path, NULL);

        g_assert_cmpstr(vs_tensor_set_text(read, "mark"), ==,
                        vs_json_text(segmenter->record, "mark"));
    }
    assert_text(stored()->record, "mark", newest);

    g_autofd int lock = vs_segmenter_lock("study", NULL);

    FAIL(WORDS("Another job"), SEGMENT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/segment/division", test_division);
    add_test("/segment/plain-folder", test_plain_folder);
    add_test("/segment/lacks", test_lacks);
    add_test("/segment/staleness", test_staleness);
    add_test("/segment/replaced-whole", test_replaced_whole);
    return g_test_run();
}
