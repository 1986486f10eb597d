/* Scoring and the stored scores, with maps that are known in advance. */
#include "app/jobs/import.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/mask-file.h"
#include "tests/app/driver.h"
#include "tests/distortion/painted.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define STORE "study/scores/painted.distortion"
#define TRY(...) vs_painted_score("study", (VsDistortionRequest){__VA_ARGS__})
#define SCORE(...) result_of(TRY(__VA_ARGS__))
#define ALL .run = "painted"

/* Indices into the numbering. */
enum { LIVER = 0, GALLBLADDER = 1, TOOL = 2, NONE = VS_DISTORTION_NO_CLASS };

static const VsDistortionResult *result_of(VsJob *job)
{
    g_assert_no_error(vs_job_error(job));
    return vs_distortion_job_result(job);
}

static void assert_fails(VsJob *job, const char *phrase)
{
    g_assert_nonnull(vs_job_error(job));
    assert_holds(vs_job_error(job)->message, phrase);
}

static void make_project(void)
{
    g_autofree char *folder = g_get_current_dir();

    vs_painted_project(folder);
    vs_judged_frames = 0;
    vs_judge_lacks_features = FALSE;
}

static const VsFinding *finding_at(const VsFindings *findings, guint index)
{
    g_assert_cmpuint(index, <, findings->frames->len);
    return &g_array_index(findings->frames, VsFinding, index);
}

/* Such as "b_1 1.00, a_2 0.80". */
static const char *ranking(const VsFindings *findings)
{
    const char *text = "";

    for (guint i = 0; i < findings->frames->len; i++) {
        const VsScoredFrame *scored = finding_at(findings, i)->scored;

        text = text_of("%s%s%s %.2f", text, i ? ", " : "", scored->frame->name,
                       scored->scores[findings->reading.signal]);
    }
    return text;
}

static void assert_region(const VsFindings *findings, guint frame, guint index,
                          const char *sentence, VsBox box)
{
    const GArray *regions = finding_at(findings, frame)->regions;
    g_assert_cmpuint(index, <, regions->len);

    const VsBadRegion *region = &g_array_index(regions, VsBadRegion, index);
    g_autofree char *said = vs_mixup_sentence(vs_scores_basis(findings->scores)->numbering,
                                              region->label, region->looks);

    g_assert_cmpstr(said, ==, sentence);
    g_assert_cmpmem(&region->box, sizeof box, &box, sizeof box);
    g_assert_cmpfloat_with_epsilon(
        region->share, (double)box.width * box.height / VS_PAINTED_WIDTH / VS_PAINTED_HEIGHT, 1e-6);
}

static const char *frames_of(const VsFindings *findings, guint8 label, guint8 looks)
{
    const VsMixup *cell = vs_findings_mixup(findings, label, looks);
    const char *text = "";

    for (guint i = 0; cell && i < cell->frames->len; i++)
        text = text_of("%s%s ", text, ((const VsFrame *)cell->frames->pdata[i])->name);
    return text;
}

static void test_findings(void)
{
    make_project();

    const VsFindings *findings = SCORE(ALL)->findings;
    g_assert_cmpstr(ranking(findings), ==, "b_1 1.00, a_2 0.80, a_3 0.60, a_1 0.00");
    g_assert_cmpuint(findings->distorted, ==, 3);
    g_assert_cmpfloat_with_epsilon(findings->mean, 0.6, 1e-6);

    /* A patch across two labels is two regions, and the speck is none. */
    g_assert_cmpuint(finding_at(findings, 0)->regions->len, ==, 2);
    assert_region(findings, 0, 0, "labelled gallbladder, looks like tool <b>&",
                  (VsBox){48, 30, 16, 8});
    assert_region(findings, 0, 1, "labelled liver, looks like tool <b>&", (VsBox){40, 30, 8, 8});
    assert_region(findings, 1, 0, "labelled gallbladder, looks like liver", VS_PAINTED_BOX);
    assert_region(findings, 2, 0, "labelled liver, but its structure changed",
                  (VsBox){8, 24, 12, 12});
    g_assert_cmpuint(finding_at(findings, 3)->regions->len, ==, 0);

    g_assert_cmpstr(frames_of(findings, GALLBLADDER, LIVER), ==, "a_2 ");
    g_assert_cmpstr(frames_of(findings, GALLBLADDER, GALLBLADDER), ==, "a_3 a_1 ");
    g_assert_cmpstr(frames_of(findings, LIVER, NONE), ==, "a_3 ");
    g_assert_cmpstr(frames_of(findings, TOOL, TOOL), ==, "b_1 a_2 a_3 a_1 ");
    g_assert_null(vs_findings_mixup(findings, TOOL, LIVER));
    g_assert_cmpfloat_with_epsilon(vs_findings_mixup(findings, GALLBLADDER, LIVER)->share,
                                   24.0 * 16 / (4 * 48 * 56), 1e-6);
    g_assert_cmpfloat_with_epsilon(vs_findings_mixup(findings, GALLBLADDER, GALLBLADDER)->share,
                                   1 - (24.0 * 16 + 16 * 8) / (4 * 48 * 56), 1e-6);

    const VsScoredFrame *faint = finding_at(findings, 2)->scored;
    g_assert_cmpfloat_with_epsilon(vs_scored_share(faint, 0.4F), (24.0 * 16 + 144) / 6144, 1e-4);
    g_assert_cmpfloat_with_epsilon(vs_scored_share(faint, 0.45F), 144.0 / 6144, 1e-4);
    g_assert_cmpfloat(vs_scored_share(faint, 0.65F), ==, 0);
}

static void test_other_readings(void)
{
    make_project();
    g_assert_cmpstr(frames_of(SCORE(.threshold = 0.4F)->findings, GALLBLADDER, LIVER), ==,
                    "a_2 a_3 ");
    g_assert_cmpstr(frames_of(SCORE(.threshold = 0.81F)->findings, GALLBLADDER, LIVER), ==, "");

    const VsFindings *structure = SCORE(.what.signal = VS_SIGNAL_STRUCTURE)->findings;
    g_assert_cmpstr(ranking(structure), ==, "b_1 1.00, a_3 0.60, a_1 0.00, a_2 0.00");
    g_assert_cmpstr(frames_of(structure, GALLBLADDER, LIVER), ==, "");
    g_assert_cmpint(vs_judged_frames, ==, VS_PAINTED_FRAMES);

    assert_fails(TRY(.what.signal = VS_SIGNAL_SEGMENTER), "real");
    vs_judge_lacks_features = TRUE;
    g_assert_false(vs_scores_have(SCORE(.what.again = TRUE)->findings->scores, VS_SIGNAL_FEATURES));
    assert_fails(TRY(.what.signal = VS_SIGNAL_FEATURES), "features signal cannot be had");
    vs_judge_lacks_features = FALSE;
    g_assert_cmpstr(ranking(SCORE(.what.signal = VS_SIGNAL_FEATURES)->findings), ==,
                    "b_1 1.00, a_2 0.80, a_3 0.40, a_1 0.00");
}

static void test_splits_add_up(void)
{
    make_project();
    SCORE(ALL);

    const char *whole = fingerprint(STORE);
    g_assert_no_errno(unlink(STORE));
    vs_judged_frames = 0;
    g_assert_cmpstr(ranking(SCORE(.what = {TRUE, VS_SPLIT_TEST})->findings), ==, "b_1 1.00");
    g_assert_cmpint(vs_judged_frames, ==, 1);
    g_assert_cmpstr(fingerprint(STORE), !=, whole);
    g_assert_cmpstr(ranking(SCORE(ALL)->findings), ==, "b_1 1.00, a_2 0.80, a_3 0.60, a_1 0.00");
    g_assert_cmpuint(SCORE(.what = {TRUE, VS_SPLIT_TRAIN})->findings->frames->len, ==, 3);
    g_assert_cmpint(vs_judged_frames, ==, VS_PAINTED_FRAMES);
    assert_fails(TRY(.what = {TRUE, VS_SPLIT_VALIDATION}), "no labelled frame in the validation");
}

static void test_written_maps(void)
{
    make_project();
    SCORE(.out = "maps");
    g_assert_cmpuint(count_files("maps"), ==, VS_PAINTED_FRAMES);

    /* Doubling puts pixels a quarter and three quarters of the way between two of the map's. */
    static const guint32 across_the_edge[] = {0, 51, 153, 204};
    g_autoptr(VsMask) map = vs_mask_read("maps/a_2.png", NULL, NULL);
    g_assert_cmpint(map->width, ==, VS_PAINTED_WIDTH);
    g_assert_cmpint(map->height, ==, VS_PAINTED_HEIGHT);
    g_assert_cmpmem(&map->values[28 * map->width + VS_PAINTED_BOX.x - 2], sizeof across_the_edge,
                    across_the_edge, sizeof across_the_edge);

    put_file("taken/b_1.png", "mine", -1);
    assert_fails(TRY(.out = "taken"), "never overwritten");
    g_assert_cmpuint(count_files("taken"), ==, 1);
    assert_fails(TRY(.out = "taken/b_1.png"), "is a file");
    assert_fails(TRY(.out = "renders/maps"), "never writes");
}

/* NULL if the stored scores are current. */
static const char *lack_in(const char *folder)
{
    g_autoptr(VsProject) project = vs_project_open(folder, NULL);
    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(project, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(VsScores) scores = vs_scores_read(project, snapshot, "painted", &error);

    g_assert_true(scores || error->domain == VS_SCORES_ERROR);
    return scores ? NULL : text_of("%s", error->message);
}

static void assert_stale(const char *phrase)
{
    const char *lack = lack_in("study");

    g_assert_nonnull(lack);
    assert_holds(lack, phrase);
    vs_judged_frames = 0;
    SCORE(ALL);
    g_assert_cmpint(vs_judged_frames, ==, VS_PAINTED_FRAMES);
    g_assert_null(lack_in("study"));
}

static void edit(VsEdit *one)
{
    g_autoptr(VsJob) job = vs_add_job_new("study", NULL, 0);
    g_autoptr(GError) error = NULL;

    vs_import_job_add_edits(job, vs_edits_new(one));
    vs_job_run(job, &error);
    g_assert_no_error(error);
}

static void edit_class(int value, const char *name, int ignored)
{
    GArray *rules = vs_class_rules_new();
    VsClassRule *rule = vs_class_rules_add(rules, VS_SYNTHETIC);

    rule->value = value;
    rule->name = g_strdup(name);
    rule->ignored = ignored;
    edit(vs_edit_classes(rules));
}

static void test_never_stale(void)
{
    make_project();
    assert_stale("not been scored");

    vs_paint(".", "a_1", VS_PAINTED_BOX, 0xe60000);
    assert_stale("translations have changed");
    assert_holds(ranking(SCORE(ALL)->findings), "a_1 0.90");

    g_autoptr(VsMask) mask = vs_mask_read("renders/train/masks/a_2.png", NULL, NULL);
    mask->values[0] = VS_TOOL;
    g_assert_true(vs_mask_write(mask, NULL, "renders/train/masks/a_2.png", NULL));
    assert_stale("masks have changed");

    edit_class(VS_TOOL, NULL, TRUE);
    assert_stale("classes have changed");
    edit_class(VS_GALLBLADDER, "liver", -1);
    assert_stale("classes have changed");

    SUCCEED("simulate", "--out", "camera", "--look", "camera", "--count", "2", "--size", "32x32");
    SUCCEED("add", "study", "--real", "camera");
    assert_stale("have changed");
}

static void test_harmless_changes(void)
{
    make_project();
    SCORE(ALL);
    edit_class(VS_LIVER, "hepar", -1);
    edit(vs_edit_leave_out(&(VsFrameChoice){VS_SYNTHETIC, .frames = (GStrv)WORDS("b_1")}, TRUE));
    g_assert_no_errno(rename("study", "moved"));
    g_assert_null(lack_in("moved"));
    g_assert_no_errno(rename("moved", "study"));
    assert_region(SCORE(ALL)->findings, 1, 0, "labelled gallbladder, looks like hepar",
                  VS_PAINTED_BOX);
    g_assert_cmpint(vs_judged_frames, ==, VS_PAINTED_FRAMES);
}

static void test_bad_files(void)
{
    make_project();
    cut_in_half("painted/a_2.png");
    g_assert_no_errno(unlink("renders/train/masks/a_3.png"));
    g_assert_no_errno(unlink("painted/a_1.png"));
    for (int call = 0; call < 2; call++) {
        const VsDistortionResult *result = SCORE(ALL);

        g_assert_cmpstr(ranking(result->findings), ==, "b_1 1.00");
        g_assert_cmpuint(result->passed_over, ==, 1);
        g_assert_cmpuint(result->failed->len, ==, 2);
        assert_holds(((VsScoredFrame *)result->failed->pdata[0])->failure, "painted/a_2.png");
        assert_holds(((VsScoredFrame *)result->failed->pdata[1])->failure, "masks/a_3.png");
    }
    assert_fails(TRY(.what = {TRUE, VS_SPLIT_TRAIN}), "No frame could be scored");
    cut_in_half("painted/b_1.png");
    assert_fails(TRY(ALL), "No frame could be scored");
}

/* Whichever byte is wrong or missing, it is noticed, or what is read is what was written. */
static void test_damaged_store(void)
{
    make_project();

    const VsScores *good = SCORE(ALL)->findings->scores;
    VsBasis *basis = (VsBasis *)vs_scores_basis(good);
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(STORE, &bytes, &size, NULL));
    for (gsize at = 0; at < size; at += at + 24 < size ? 13 : 1) {
        put_file(STORE, bytes, (gssize)at);
        g_assert_null(vs_scores_read_for(basis, "study", "painted", NULL));
        bytes[at] ^= 0x10;
        put_file(STORE, bytes, (gssize)size);
        bytes[at] ^= 0x10;

        g_autoptr(VsScores) scores = vs_scores_read_for(basis, "study", "painted", NULL);
        for (guint i = 0; scores && i < VS_PAINTED_FRAMES; i++) {
            const VsFrame *frame = basis->frames->pdata[i];
            g_autoptr(VsDistortion) maps =
                vs_scores_read_maps(scores, vs_scores_find(scores, frame), NULL);
            g_autoptr(VsDistortion) truth =
                vs_scores_read_maps(good, vs_scores_find(good, frame), NULL);

            if (maps)
                g_assert_cmpmem(maps->maps[0], (gsize)maps->size.width * maps->size.height,
                                truth->maps[0], (gsize)truth->size.width * truth->size.height);
        }
    }
    cut_in_half(STORE);
    assert_stale("is damaged");
}

static ssize_t write_nothing(G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED const void *data,
                             G_GNUC_UNUSED size_t size)
{
    errno = ENOSPC;
    return -1;
}

static void test_full_disk(void)
{
    make_project();
    put_file("study/scores/deleted.distortion", "of a run that is gone", -1);
    SCORE(ALL);
    g_assert_cmpuint(count_files("study/scores"), ==, 1);

    const char *before = fingerprint("study/scores");
    vs_file_set_system(&(VsFileSystem){write_nothing, fsync, rename});
    assert_fails(TRY(.what.again = TRUE), "Cannot write");
    vs_file_set_system(NULL);
    g_assert_cmpstr(fingerprint("study/scores"), ==, before);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/scores/regions-and-confusion", test_findings);
    add_test("/scores/signals-and-thresholds", test_other_readings);
    add_test("/scores/splits-add-up", test_splits_add_up);
    add_test("/scores/written-maps", test_written_maps);
    add_test("/scores/never-stale", test_never_stale);
    add_test("/scores/harmless-changes", test_harmless_changes);
    add_test("/scores/bad-files", test_bad_files);
    add_test("/scores/damaged-store", test_damaged_store);
    add_test("/scores/full-disk", test_full_disk);
    return g_test_run();
}
