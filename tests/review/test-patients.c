/* Review and export in the direction to-virtual, where every picture comes from a patient. */
#include "app/review/pack.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "tests/annotate/marking.h"
#include "tests/review/reviewing.h"
#include "tests/video/films.h"

#define NAME "Roe1957"
#define EXPORT(run, out) "export", "study", "--run", run, "--out", out, "--confirm-real"
#define VIRTUAL "--direction", "to-virtual"

enum { FRAMES = 4, OUT_OF_BODY = FRAMES - 1, INSIDE = FRAMES - 1 };

static const VsSize size = {320, 180};
static VsBox letters;

static const char *frame_path(const char *folder, int frame)
{
    return text_of("%s/" NAME "_%d.png", folder, frame);
}

/* The project has frames with text, and one of the drapes. "copy" is a tool that changes nothing.
 */
static void make_ward(void)
{
    make_folders();
    g_assert_true(vs_file_make_folder("ward", NULL));
    for (int i = 0; i < FRAMES; i++) {
        g_autoptr(VsImage) image = filmed_tissue(size, i);

        for (int at = 0; i == OUT_OF_BODY && at < size.width * size.height; at++)
            memcpy(image->pixels + 3L * at,
                   (guint8[]){40, 100 + at % size.width / 5, 150 + at / size.width / 4}, 3);
        letters = write_letters(image, 60, 120, 2, 0x00ff00);
        g_assert_true(vs_image_write(image, frame_path("ward", i), NULL));
        copy_file(frame_path("ward", i), frame_path("copy", i));
    }
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "ward");
    assert_count(SUCCEED("add", "study", "--translated", "copy", "--run", "copy", VIRTUAL),
                 "images", FRAMES);
}

static int count_ink(const VsImage *image)
{
    int count = 0;

    for (gsize i = 0; i < (gsize)image->width * image->height; i++)
        count += image->pixels[3 * i + 1] > image->pixels[3 * i] + 100;
    return count;
}

static void assert_nameless(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    g_assert_null(strstr(path, NAME));
    g_assert_true(folder || !file_holds(path, NAME));
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        assert_nameless(text_of("%s/%s", path, name));
}

static JsonObject *entry_of(const char *out, guint index)
{
    return objects_of(json_at(text_of("%s/manifest.json", out)), "frames")->pdata[index];
}

static const char *file_of(const char *out, guint index, const char *key)
{
    return text_of("%s/%s", out, vs_json_text(entry_of(out, index), key));
}

static void test_export_protects_translations(void)
{
    make_ward();
    put_file("ward/" NAME "_9.png", "damaged", -1);
    SUCCEED("add", "study", "--real", "ward");
    FAIL(WORDS("3 pictures of patients", "--confirm-real"), "export", "study", "--run", "copy",
         "--out", "set");
    g_assert_false(exists("set"));

    JsonObject *answer = SUCCEED(EXPORT("copy", "set"));
    JsonObject *manifest = json_at("set/manifest.json");

    assert_count(answer, "real", INSIDE);
    assert_text(find_entry(answer, "left_out", "file", "_3.png"), "reason", "out-of-body");
    assert_text(manifest, "direction", "to-virtual");
    assert_count(manifest, "real_left_out", 2);
    g_assert_cmpuint(objects_of(json_at(vs_json_text(answer, "key")), "frames")->len, ==, INSIDE);
    assert_nameless("set");
    g_assert_cmpint(count_ink(picture_at(frame_path("copy", 0))), >, 0);
    for (guint i = 0; i < INSIDE; i++) {
        assert_text(entry_of("set", i), "domain", "real");
        g_assert_true(vs_json_is_true(entry_of("set", i), "translated"));
        g_assert_cmpint(count_ink(picture_at(file_of("set", i, "image"))), ==, 0);
        g_assert_true(file_holds(file_of("set", i, "image"), "treat it as patient data"));
    }
    assert_count(SUCCEED(EXPORT("copy", "all"), "--with-out-of-body"), "real", FRAMES);
}

static void test_the_model_never_sees_text(void)
{
    make_ward();
    TRAIN("a", VIRTUAL, "--steps", "2", "--clean", "ward");
    mark(NULL, NAME "_1", (VsBox){0, 0, 20, 20}, "liver");
    assert_count(SUCCEED(EXPORT("a", "set"), "--with-real"), "images", INSIDE + 1);
    assert_nameless("set");
    assert_text(entry_of("set", INSIDE), "name",
                text_of("%s_recorded", vs_json_text(entry_of("set", 1), "name")));
    g_assert_cmpint(count_ink(picture_at(file_of("set", INSIDE, "image"))), ==, 0);
    g_assert_cmpstr(fingerprint(file_of("set", 1, "mask")), ==,
                    fingerprint(file_of("set", INSIDE, "mask")));

    copy_file(file_of("set", INSIDE, "image"), "masked.png");
    SUCCEED("translate", "study/runs/a", "masked.png", "--out", "again");

    const VsBox above = {0, 0, size.width, letters.y - 2 * letters.height};

    g_assert_cmpfloat(mean_difference(picture_at("again/masked.png"),
                                      picture_at(file_of("set", 1, "image")), &above),
                      ==, 0);
}

static void test_labels_and_geometry_carry_over(void)
{
    make_study();
    TRAIN("a", VIRTUAL, "--method", "cut", "--steps", "1");

    JsonObject *answer = SUCCEED(EXPORT("a", "set"));

    assert_count(answer, "depths", STUDY_FRAMES);
    assert_count(answer, "poses", STUDY_FRAMES);
    assert_marked(mask_at(file_of("set", 2, "mask")), mask_at("camera/masks/000002.png"),
                  (VsBox){0}, 0);
    g_assert_false(file_holds(file_of("set", 2, "mask"), "Synthetic"));
    g_assert_false(file_holds(file_of("set", 2, "depth"), "Synthetic"));
    for (const char *const *format = WORDS("coco", "yolo", "nnunet", "cvat", "voc"); *format;
         format++)
        assert_count(SUCCEED(EXPORT("a", *format), "--format", *format), "masks", STUDY_FRAMES);
    g_assert_true(file_holds(file_of("voc", 0, "image"), "treat it as patient data"));

    g_assert_cmpuint(objects_of(SUCCEED("distortion", "study", "--run", "a"), "frames")->len, ==,
                     STUDY_FRAMES);
    assert_count(SUCCEED(EXPORT("a", "filtered"), "--max-distortion", "1", "--ignore-distorted"),
                 "images", STUDY_FRAMES);
}

static void answer_all(VsReview *review, VsChoice first, VsChoice rest)
{
    g_autoptr(VsDesk) desk = vs_desk_open_review("study", review, NULL);

    g_array_unref(desk->calls->sit(desk, "AB", NULL));
    for (guint i = 0; i < desk->count; i++)
        g_assert_true(desk->calls->store(
            desk, i, &(VsAnswer){.choice = i == 0 ? first : rest, .comment = (char *)"seen"},
            NULL));
}

static void test_review_protects_both_pictures(void)
{
    make_ward();
    mark(NULL, NAME "_1", (VsBox){0, 0, 20, 20}, "liver");

    VsReview *review = review_all("copy");
    guint labelled = 0;

    g_assert_cmpuint(review->items->len, ==, INSIDE);
    for (guint i = 0; i < INSIDE; i++) {
        const VsBlindItem *item = item_of(review, i);

        g_assert_cmpint(item->pictures[0]->width, >, 2L * size.width);
        g_assert_cmpint(count_ink(item->pictures[0]), ==, 0);
        labelled += item->label && item->label->values[0] == 1 &&
                    item->label->values[item->label->width - size.width] == 1;
    }
    g_assert_cmpuint(labelled, ==, 1);

    Ending packing = VERISIM("review", "pack", "study", "--review", "1", "--out", "p.zip");
    g_autoptr(VsDesk) away = vs_pack_open_desk("p.zip", NULL);

    assert_holds(packing.out, "3 real patient frames");
    g_assert_true(away->has_real_frames && away->to_virtual);
    g_assert_true(file_holds("p.html", "holds pictures of patients"));
    g_assert_true(file_holds("p.html", "the same openings"));
    assert_nameless("p.html");
    assert_nameless("p.zip");

    answer_all(review, VS_CHOICE_REJECT, VS_CHOICE_ACCEPT);
    assert_count(SUCCEED("review", "report", "study"), "answers", INSIDE);
    assert_nameless("study/reports");
    g_assert_false(file_holds("study/reports/review-report.html", "<img"));
    assert_count(SUCCEED(EXPORT("copy", "set")), "images", INSIDE - 1);
    g_assert_cmpint(count_ink(picture_at(file_of("set", 0, "image"))), ==, 0);
}

static void test_verdicts_stay_with_their_pictures(void)
{
    make_ward();
    TRAIN("a", VIRTUAL, "--method", "cut", "--steps", "1");
    answer_all(review_all("a"), VS_CHOICE_ACCEPT, VS_CHOICE_ACCEPT);
    SUCCEED(EXPORT("a", "first"));
    g_assert_true(vs_file_remove("study/objects", NULL));
    SUCCEED(EXPORT("a", "recovered"));
    g_assert_cmpstr(fingerprint("recovered"), ==, fingerprint("first"));

    SUCCEED("train", "study", "--run", "a", "--resume", "--steps", "6");
    mark(NULL, NAME "_1", (VsBox){0, 0, 20, 20}, "liver");

    JsonObject *later = SUCCEED(EXPORT("a", "later"));

    assert_count(later, "masks", 1);
    assert_count(vs_json_object(later, "review"), "earlier_pictures", INSIDE);
    assert_count(vs_json_object(later, "review"), "labels_changed", 1);
    g_assert_cmpstr(fingerprint("later/images"), ==, fingerprint("first/images"));
}

static void test_kinds_and_directions(void)
{
    make_ward();
    TRAIN("a", VIRTUAL, "--method", "cut", "--steps", "1");
    SUCCEED("add", "study", "--translated", "camera/images", "--run", "forth");

    VsReview *pairs = make_review(
        (VsReviewRequest){.kind = VS_REVIEW_COMPARE, .runs = WORDS("a", "copy"), .count = 2});
    const VsBlindItem *item = item_of(pairs, 0);

    g_assert_true(vs_review_has_real_frames(pairs));
    g_assert_cmpint(item->pictures[1]->height, >, 2L * size.height);
    g_assert_cmpfloat(mean_difference(item->pictures[0], item->pictures[1],
                                      &(VsBox){0, 0, size.width, size.height}),
                      ==, 0);
    g_assert_cmpfloat(mean_difference(item->pictures[0], item->pictures[1], NULL), >, 0);
    g_assert_false(vs_review_has_real_frames(review_all("forth")));

    FAIL(WORDS("pass for real"), "review", "new", "study", "--run", "a", "--kind",
         "real-or-generated");
    FAIL(WORDS("one direction"), "review", "new", "study", "--run", "a", "--run", "forth");
    FAIL(WORDS("to-virtual"), "add", "study", "--translated", "copy", "--run", "b");
    FAIL(WORDS("other direction"), "add", "study", "--translated", "copy", "--run", "forth",
         VIRTUAL);
    MISUSE("to-real or to-virtual", "add", "study", "--translated", "copy", "--run", "b",
           "--direction", "back");
    MISUSE("--with-real", EXPORT("forth", "set"), "--with-out-of-body");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/patients/export-protects-translations", test_export_protects_translations);
    add_test("/patients/the-model-never-sees-text", test_the_model_never_sees_text);
    add_test("/patients/labels-and-geometry-carry-over", test_labels_and_geometry_carry_over);
    add_test("/patients/review-protects-both-pictures", test_review_protects_both_pictures);
    add_test("/patients/verdicts-stay-with-their-pictures", test_verdicts_stay_with_their_pictures);
    add_test("/patients/kinds-and-directions", test_kinds_and_directions);
    return g_test_run();
}
