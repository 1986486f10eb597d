#include "app/project/class-balance.h"
#include "app/project/class-file.h"
#include "app/project/numbering.h"
#include "app/project/project-classes.h"
#include "tests/data/editing.h"

static const char *folder;

/* Renders of liver, tip and shaft, and real frames of liver, fat and tool. */
static VsProject *new_pair(void)
{
    folder = vs_test_folder();

    VsProject *project = new_study(folder);

    add_folder(project, VS_SYNTHETIC,
               put_labelled(place(folder, "renders"), 1, 2, 3, "1=liver,2=tip,3=shaft"), NULL);
    add_folder(project, VS_REAL,
               put_labelled(place(folder, "frames"), 1, 7, 9, "1=fat,7=Liver,9=tool"), NULL);
    return project;
}

static const char *classes_of(VsProject *project, VsDomainKind domain)
{
    return list_classes(look_at(project)->domains[domain].classes);
}

static void assert_stripes(VsMask *mask, int left, int middle, int right)
{
    g_assert_cmpint((int)mask->values[0], ==, left);
    g_assert_cmpint((int)mask->values[8], ==, middle);
    g_assert_cmpint((int)mask->values[16], ==, right);
    vs_mask_unref(mask);
}

static const VsFrame *frame_of(const VsProjectSnapshot *snapshot, VsDomainKind domain, guint place)
{
    return snapshot->domains[domain].frames->pdata[place];
}

static void test_many_to_one(void)
{
    VsProject *project = new_pair();
    g_autofree char *unmatched = vs_unmatched_classes_text(look_at(project));

    g_assert_cmpstr(list_matches(project), ==, "liver=Liver");
    g_assert_nonnull(strstr(unmatched, "tip, shaft"));
    g_assert_null(vs_class_balance_warning(look_at(project)));
    edit_classes(project, "synthetic,real\ntip,tool\n3,9");
    g_assert_cmpstr(list_matches(project), ==, "liver=Liver, tip + shaft=tool");

    const VsProjectSnapshot *snapshot = look_at(project);
    g_autofree char *warning = vs_class_balance_warning(snapshot);

    assert_stripes(vs_frame_read_shared_mask(frame_of(snapshot, VS_SYNTHETIC, 0), NULL), 0, 1, 1);
    assert_stripes(vs_frame_read_shared_mask(frame_of(snapshot, VS_REAL, 0), NULL), -1, 0, 1);
    g_assert_nonnull(strstr(warning, "“tool” covers 67% of the synthetic pictures and 33%"));
}

static void test_unequal_shares(void)
{
    const double shares[][3] = {{0.5, 0.4, FALSE}, {0.3, 0.1, TRUE}, {0.02, 0.001, FALSE}};

    for (gsize i = 0; i < G_N_ELEMENTS(shares); i++) {
        VsClassMatch match = {.share = {shares[i][0], shares[i][1]}, .reason = VS_MATCH_BY_NAME};

        g_assert_cmpint(vs_match_is_unequal(&match), ==, shares[i][2]);
    }
}

static void test_one_to_many_and_none(void)
{
    VsProject *project = new_pair();

    edit_classes(project, "synthetic,real\ntip,tool\ntip,fat\nliver,none");
    g_assert_cmpstr(list_matches(project), ==, "tip=fat + tool");
    edit_classes(project, "synthetic,real\ntip,None\nliver,");
    g_assert_cmpstr(list_matches(project), ==, "liver=Liver");
}

static void test_matches_outlast_renaming(void)
{
    VsProject *project = new_pair();

    edit_classes(project, "domain,class,match\nsynthetic,tip,tool");
    edit_classes(project, "domain,value,name\nreal,9,grasper\nsynthetic,1,Leber");
    g_assert_cmpstr(list_matches(project), ==, "Leber=Liver, tip=grasper");

    /* A name that was wrong takes its old match with it. */
    edit_classes(project, "domain,class,name\nsynthetic,Leber,fat");
    g_assert_cmpstr(list_matches(project), ==, "fat=fat, tip=grasper");
}

static void test_edits_survive_reading_afresh(void)
{
    VsProject *project = new_pair();

    edit_classes(project, "domain,value,name,color,ignored,match\n"
                          "synthetic,3,tip,,,\nsynthetic,2,,#010203,,tool\nreal,1,,,yes,");
    for (int round = 0; round < 2; round++) {
        const VsDataset *renders = look_at(project)->domains[VS_SYNTHETIC].datasets->pdata[0];

        g_assert_cmpstr(classes_of(project, VS_SYNTHETIC), ==, "liver, tip");
        g_assert_cmpstr(classes_of(project, VS_REAL), ==, "[fat], Liver, tool");
        g_assert_cmpstr(list_matches(project), ==, "liver=Liver, tip=tool");
        g_assert_cmphex(vs_dataset_class(renders, 3)->color, ==, 0x010203);
        add_folder(project, VS_SYNTHETIC, place(folder, "renders"), NULL);
        add_folder(project, VS_REAL, place(folder, "frames"), NULL);
    }
    edit(project, vs_edit_reset_classes());
    g_assert_cmpstr(classes_of(project, VS_SYNTHETIC), ==, "liver, tip, shaft");
}

static void test_files_as_saved(void)
{
    static const char *const texts[] = {
        "domain,value,name,ignored\nreal,1,\"Fett, é\",\nreal,9,,yes\n",
        "\xef\xbb\xbf"
        "Domain;Value;Name;Ignored;\r\nReal;1;Fett, é;FALSE;\r\nREAL;9.0;;TRUE;\r\n;;;;\r\n",
        "sep=;\rdomain;ID;Label;Ignore\rreal;1;Fett, \xe9;\rreal;9;;x",
        "# a remark; with, marks\n\ndomain\tclass\tnew_name\tignored\n real \tFAT\tFett, "
        "é\t\nreal\ttool\t\t1",
        "{\"classes\": [{\"domain\": \"real\", \"value\": 1, \"name\": \"Fett, é\"},"
        " {\"name\": \"tool\", \"ignored\": true}]}",
    };
    VsProject *project = new_pair();
    gsize size;
    g_autofree char *wide = g_convert(texts[0], -1, "UTF-16", "UTF-8", NULL, &size, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        edit_classes(project, texts[i]);
        edit_classes(project, texts[i]);
        g_assert_cmpstr(classes_of(project, VS_REAL), ==, "Fett, é, Liver, [tool]");
        edit(project, vs_edit_reset_classes());
    }
    put_bytes(place(folder, "wide.txt"), wide, size);
    edit(project, vs_edit_classes_from(place(folder, "wide.txt")));
    g_assert_cmpstr(classes_of(project, VS_REAL), ==, "Fett, é, Liver, [tool]");
}

static void test_bad_files(void)
{
    static const char *const texts[][2] = {
        {"", "no class"},
        {"value,nmae\n1,x", "“nmae” is not a column"},
        {"value,name\n2,a\n1,b", "Row 3 fits both “liver” and “fat”"},
        {"value,name\n2,a,b", "more cells"},
        {"value,name\n2,\"a", "never closed"},
        {"value,name\n2,a\n2,b", "two names"},
        {"value,name\n77,a", "No mask has"},
        {"value,name\n2,a\n-1,b", "“-1” is not"},
        {"2,7\n3,9", "synthetic,real"},
        {"value,color\n2,red", "not a colour"},
        {"value,ignored\n2,perhaps", "yes or no"},
        {"class,name\ntip,a\nspleen,b", "no class “spleen”"},
        {"class,name,match\ntip,a,hook", "is called “hook”"},
        {"{\"classes\": 1}", "not JSON"},
        {"PK\x03\x04\x81\x8d", "not a text file"},
    };
    VsProject *project = new_pair();

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_false(try_classes(project, texts[i][0], &error));
        assert_refusal(&error, "classes.csv", texts[i][1]);
        g_assert_cmpstr(classes_of(project, VS_SYNTHETIC), ==, "liver, tip, shaft");
    }
}

static gboolean read_class_file(const char *path, GError **error)
{
    g_autoptr(GArray) rules = vs_class_file_read(path, error);

    return rules != NULL;
}

static void test_random_files(void)
{
    static const char *const pieces[] = {"value", "name", "match", "color", ",", ",",    ";", "\n",
                                         "\r",    "\"",   "#",     "1",     "'", "\xe9", "{", "\t"};
    const char *path = place(vs_test_folder(), "classes.csv");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int accepted = 0;

    for (int round = 0; round < 400; round++) {
        g_autoptr(GString) text = g_string_new(round % 2 ? "value,name\n1," : "");
        g_autoptr(GError) error = NULL;

        for (int i = g_rand_int_range(random, 0, 12); i > 0; i--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_assert_true(
            g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
        if (read_class_file(path, &error))
            accepted++;
        else
            g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
    }
    g_assert_cmpint(accepted, >, 20);
}

static void test_written_file_reads_back(void)
{
    VsProject *project = new_pair();
    const char *first = place(folder, "first.csv"), *second = place(folder, "second.csv");

    add_folder(project, VS_REAL, put_labelled(place(folder, "more"), 1, 1, 7, "1=tool,7=liver"),
               NULL);
    edit_classes(project,
                 "domain,value,name,match\nsynthetic,2,\"=A1;\"\"x\"\"\",tool\nsynthetic,1,,none");
    g_assert_true(vs_class_file_write(look_at(project), first, NULL));
    edit(project, vs_edit_reset_classes());
    edit(project, vs_edit_classes_from(first));
    g_assert_cmpstr(list_matches(project), ==, "=A1;\"x\"=tool");
    g_assert_true(vs_class_file_write(look_at(project), second, NULL));

    g_autofree char *text = NULL, *again = NULL;

    g_assert_true(g_file_get_contents(first, &text, NULL, NULL));
    g_assert_true(g_file_get_contents(second, &again, NULL, NULL));
    g_assert_cmpstr(text, ==, again);
    g_assert_nonnull(strstr(text, "\r\nsynthetic,,2,\"'=A1;\"\"x\"\"\",#"));
    g_assert_nonnull(strstr(text, "\r\nreal,more,1,tool,"));
}

static void test_file_for_added_folder(void)
{
    VsProject *project = new_pair();
    VsDatasetSource source = {.domain = VS_REAL,
                              .folder = put_labelled(place(folder, "more"), 1, 1, 2, NULL)};
    g_autoptr(GPtrArray) edits = vs_edits_new(vs_edit_classes_from(place(folder, "names.txt")));

    put_text(place(folder, "names.txt"), "1,tool\n2,spleen\n");
    g_assert_true(vs_project_change(
        project, &(VsProjectChange){.sources = &source, .count = 1, .edits = edits}, NULL));
    g_assert_cmpstr(classes_of(project, VS_REAL), ==, "fat, spleen, Liver, tool");
    g_assert_cmpstr(classes_of(project, VS_SYNTHETIC), ==, "liver, tip, shaft");
}

static void test_numbering(void)
{
    VsProject *project = new_pair();

    add_folder(project, VS_SYNTHETIC,
               put_labelled(place(folder, "others"), 1, 5, 255, "1=spleen,5=liver"), NULL);
    edit_classes(project, "synthetic,real\ntip,tool\nshaft,tool");

    const VsProjectSnapshot *snapshot = look_at(project);
    g_autoptr(VsNumbering) alone = vs_numbering_new(snapshot, FALSE);
    g_autoptr(VsNumbering) mixed = vs_numbering_new(snapshot, TRUE);

    g_assert_cmpstr(list_classes(alone->classes), ==, "liver, tip, shaft, spleen, [class 255]");
    assert_stripes(vs_numbering_read_mask(alone, frame_of(snapshot, VS_SYNTHETIC, 0), NULL, NULL),
                   1, 2, 3);
    assert_stripes(vs_numbering_read_mask(alone, frame_of(snapshot, VS_SYNTHETIC, 1), NULL, NULL),
                   4, 1, 255);
    g_assert_cmpstr(list_classes(mixed->classes), ==, "liver, tool, spleen, fat, [class 255]");
    assert_stripes(vs_numbering_read_mask(mixed, frame_of(snapshot, VS_SYNTHETIC, 0), NULL, NULL),
                   1, 2, 2);
    assert_stripes(vs_numbering_read_mask(mixed, frame_of(snapshot, VS_REAL, 0), NULL, NULL), 4, 1,
                   2);

    edit_classes(project, "class,name\ntip,shaft");
    snapshot = look_at(project);

    g_autoptr(VsNumbering) merged = vs_numbering_new(snapshot, FALSE);

    assert_stripes(vs_numbering_read_mask(merged, frame_of(snapshot, VS_SYNTHETIC, 0), NULL, NULL),
                   1, 3, 3);
}

/* Named as Endoscapes is, with a background, a gallbladder and a tool. */
static const char *put_endoscapes(const char *root)
{
    for (int i = 1; i <= 3; i++) {
        put_sample(place(root, "train_seg/%d_100.jpg", i), "grey.jpg");
        put_stripes(place(root, "semseg/%d_100.png", i), 0, 5, 6);
    }
    return root;
}

static void test_unnamed_beside_a_known_dataset(void)
{
    static const struct {
        guint32 stripes[3];
        const char *matches;
    } cases[] = {
        {{0, 5, 6}, "background=background, gallbladder=gallbladder, tool=tool"},
        {{0, 1, 5}, ""}, /* 1 is common here, and absent there */
        {{0, 5, 9}, ""},
        {{5, 5, 5}, ""},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *root = vs_test_folder();
        const guint32 *stripes = cases[i].stripes;
        VsProject *project = new_study(root);

        add_folder(project, VS_SYNTHETIC,
                   put_labelled(place(root, "renders"), stripes[0], stripes[1], stripes[2], NULL),
                   NULL);
        add_folder(project, VS_REAL, put_endoscapes(place(root, "real")), NULL);
        g_assert_cmpstr(list_matches(project), ==, cases[i].matches);
        g_assert_cmpint(has_note(project, "take its names"), ==, *cases[i].matches != '\0');
    }
}

static void test_known_pair(void)
{
    const char *root = vs_test_folder();
    const char *clip = place(root, "real/video01/video01_00080");
    VsProject *project = new_study(root);

    put_frame(place(root, "renders/simulated/3Dircadb1.1/inputs/img00000.png"), 1);
    put_stripes(place(root, "renders/simulated/3Dircadb1.1/labels/lbl00000.png"), 89, 203, 218);
    put_frame(place(clip, "frame_80_endo.png"), 2);
    put_stripes(place(clip, "frame_80_endo_watershed_mask.png"), 21, 31, 32);
    add_folder(project, VS_SYNTHETIC, place(root, "renders"), NULL);
    add_folder(project, VS_REAL, place(root, "real"), NULL);

    const VsProjectSnapshot *snapshot = look_at(project);
    g_autoptr(VsMask) render = vs_frame_read_shared_mask(frame_of(snapshot, VS_SYNTHETIC, 0), NULL);
    int liver = (int)render->values[0], tool = (int)render->values[8];

    g_assert_true(liver >= 0 && tool >= 0 && liver != tool && (int)render->values[16] == tool);
    assert_stripes(vs_frame_read_shared_mask(frame_of(snapshot, VS_REAL, 0), NULL), liver, tool,
                   tool);
}

static void test_lists_as_typed(void)
{
    static const char *const texts[] = {
        "id,class\n2,jaw\n3,long rod", "2 jaw\r\n3  long rod\r\n", "2: jaw\n3 = long rod",
        "{\"2\": \"jaw\", \"3\": \"long rod\"}", "{\"jaw\": 2, \"long rod\": 3}"};
    VsProject *project = new_pair();

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        edit(project, vs_edit_reset_classes());
        edit_classes(project, texts[i]);
        g_assert_cmpstr(classes_of(project, VS_SYNTHETIC), ==, "liver, jaw, long rod");
    }
}

static void test_edits_follow_shifted_values(void)
{
    VsProject *project = new_pair();
    const char *drawn = place(folder, "drawn");

    edit(project, vs_edit_remove(VS_REAL, "frames"));
    put_files(drawn, "1.png masks/fat/1.png=255,0,0 masks/tool/1.png=0,255,0");
    add_folder(project, VS_REAL, drawn, NULL);
    edit_classes(project, "domain,class,name,ignored\nreal,fat,,yes\nreal,tool,shaft,");
    put_files(drawn, "masks/blood/1.png=0,0,255");
    add_folder(project, VS_REAL, drawn, NULL);
    g_assert_cmpstr(classes_of(project, VS_REAL), ==, "background, blood, [fat], shaft");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/class-edits/many-to-one", test_many_to_one);
    g_test_add_func("/class-edits/unequal-shares", test_unequal_shares);
    g_test_add_func("/class-edits/one-to-many-and-none", test_one_to_many_and_none);
    g_test_add_func("/class-edits/matches-outlast-renaming", test_matches_outlast_renaming);
    g_test_add_func("/class-edits/survive-reading-afresh", test_edits_survive_reading_afresh);
    g_test_add_func("/class-edits/files-as-saved", test_files_as_saved);
    g_test_add_func("/class-edits/bad-files", test_bad_files);
    g_test_add_func("/class-edits/random-files", test_random_files);
    g_test_add_func("/class-edits/written-file-reads-back", test_written_file_reads_back);
    g_test_add_func("/class-edits/file-for-added-folder", test_file_for_added_folder);
    g_test_add_func("/class-edits/numbering", test_numbering);
    g_test_add_func("/class-edits/unnamed-beside-a-known-dataset",
                    test_unnamed_beside_a_known_dataset);
    g_test_add_func("/class-edits/known-pair", test_known_pair);
    g_test_add_func("/class-edits/lists-as-typed", test_lists_as_typed);
    g_test_add_func("/class-edits/follow-shifted-values", test_edits_follow_shifted_values);
    return g_test_run();
}
