/* The built-in organs. tests/crosscheck/test_lumen.py checks their depth against their mesh. */
#include "tests/simulate/flown.h"

#include <math.h>

#define COLON "simulate", "--scene", "lumen", "--organ", "colon", "--size", "48x32"
#define STRETCH "--from", "60", "--to", "80", "--count", "4"

static double distance_between(Matrix a, Matrix b)
{
    return hypot(hypot(a.rows[0][3] - b.rows[0][3], a.rows[1][3] - b.rows[1][3]),
                 a.rows[2][3] - b.rows[2][3]);
}

static void assert_same(const char *name, const char *a, const char *b, gboolean same)
{
    const char *first = fingerprint(text_of("%s/%s", a, name));

    g_assert_cmpint(g_str_equal(first, fingerprint(text_of("%s/%s", b, name))), ==, same);
}

static void test_looks_share_a_path(void)
{
    assert_count(SUCCEED(COLON, STRETCH, "--out", "plain"), "frames", 4);
    SUCCEED(COLON, STRETCH, "--out", "camera", "--look", "camera");
    assert_same("poses.csv", "plain", "camera", TRUE);
    assert_same("depth", "plain", "camera", TRUE);
    assert_same("masks", "plain", "camera", TRUE);
    assert_same("images", "plain", "camera", FALSE);

    SUCCEED(COLON, STRETCH, "--out", "other", "--path-seed", "1");
    assert_same("mesh.stl", "plain", "other", TRUE);
    for (int i = 0; i < 4; i++) {
        g_assert_cmpfloat(distance_between(pose_of("plain", i), pose_of("other", i)), >, 0.1);
        g_assert_cmpfloat(distance_between(pose_of("plain", i), pose_of("other", i)), <, 15);
    }
    g_assert_cmpfloat_with_epsilon(distance_between(pose_of("plain", 0), pose_of("plain", 3)), 15,
                                   2);

    JsonObject *found = SUCCEED("inspect", "camera");

    assert_count(found, "masks", 4);
    g_assert_cmpuint(objects_of(found, "problems")->len, ==, 0);
}

static void test_only_the_same_flight_is_repeated(void)
{
    SUCCEED(COLON, STRETCH, "--out", "a");

    const char *before = fingerprint("a");

    cut_in_half("a/images/000002.png");
    SUCCEED(COLON, STRETCH, "--out", "a");
    FAIL(WORDS("already holds"), COLON, STRETCH, "--out", "a", "--roll", "0");
    g_assert_cmpstr(fingerprint("a"), ==, before);
}

/* It is closed, so every pixel has a depth. */
static void test_airway(void)
{
    JsonObject *answer = SUCCEED("simulate", "--scene", "lumen", "--out", "a", "--size", "24x24",
                                 "--branch", "all", "--count", "40");
    double sums[2] = {0}, counts[2] = {0};

    g_assert_cmpint(vs_json_count(answer, "branches"), >, 10);
    assert_count(answer, "branches_visited", vs_json_count(answer, "branches"));
    for (int frame = 0; frame < 40; frame++) {
        const VsMask *mask = map_of("a", "masks", frame), *depth = map_of("a", "depth", frame);

        for (int i = 0; i < 24 * 24; i++) {
            g_assert_cmpuint(depth->values[i], >, 0);
            g_assert_cmpuint(mask->values[i], <=, 1);
            sums[mask->values[i]] += depth->values[i];
            counts[mask->values[i]]++;
        }
    }
    g_assert_cmpfloat(counts[1], >, 0.03 * counts[0]);
    g_assert_cmpfloat(sums[1] / counts[1], >, 2 * sums[0] / counts[0]);
}

static void test_wrong_usage(void)
{
    MISUSE("--scene lumen", "simulate", "--out", "x", "--organ", "colon");
    MISUSE("“airway” or “colon”", "simulate", "--out", "x", "--scene", "lumen", "--organ", "knee");
    MISUSE("needs --mesh", COLON, "--out", "x", "--units", "cm");
    MISUSE("needs --poses", COLON, "--out", "x", "--invert-poses");
    MISUSE("--start does not go with --poses", COLON, "--out", "x", "--poses", "p", "--start",
           "1,2,3");
    MISUSE("--step does not go with --count", COLON, STRETCH, "--out", "x", "--step", "1");
    MISUSE("--roll", COLON, "--out", "x", "--roll", "nan");
    MISUSE("no unit “ft”", "simulate", "--out", "x", "--mesh", "a.obj", "--units", "ft");
    g_assert_false(exists("x"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/lumen/looks-share-a-path", test_looks_share_a_path);
    add_test("/lumen/only-the-same-flight-is-repeated", test_only_the_same_flight_is_repeated);
    add_test("/lumen/airway", test_airway);
    add_test("/lumen/wrong-usage", test_wrong_usage);
    return g_test_run();
}
