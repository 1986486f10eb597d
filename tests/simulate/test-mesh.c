/* A user's mesh and poses. The mesh is a square tube, whose wall is known without a ray caster. */
#include "tests/simulate/flown.h"

#include <math.h>

#define FLY(mesh) "simulate", "--size", "24x16", "--mesh", mesh, "--out"
#define ALONG(poses) FLY("tube.obj"), "out", "--poses", poses
#define AHEAD "1 0 0 40 0 1 0 -50 0 0 1 120\n"
#define ASIDE "0 0.6 0.8 43 0 -0.8 0.6 -52 1 0 0 150\n"

static const double CENTRE[] = {40, -50, 150}, HALF[] = {8, 8, 50};
static const int SIDES[][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                               {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};

static const char *corner(int number, double scale)
{
    double at[3];

    for (int i = 0; i < 3; i++)
        at[i] = scale * (CENTRE[i] + (number / (1 << i) % 2 ? HALF[i] : -HALF[i]));
    return text_of("%g %g %g", at[0], at[1], at[2]);
}

/* The side that is left out for `open` is the lowest. */
static void put_obj(const char *path, double scale, gboolean open)
{
    g_autoptr(GString) text = g_string_new("# SPACE=RAS\r\nmtllib absent.mtl\r\n");

    for (int i = 0; i < 8; i++)
        g_string_append_printf(text, "v %s\r\n", corner(i, scale));
    for (int i = open; i < 6; i++)
        g_string_append_printf(text, "f %d %d %d %d\r\n", SIDES[i][0] + 1, SIDES[i][1] + 1,
                               SIDES[i][2] + 1, SIDES[i][3] + 1);
    put_file(path, text->str, -1);
}

/* Every other triangle faces the wrong way. */
static void put_text_stl(const char *path)
{
    g_autoptr(GString) text = g_string_new("solid tube\n");

    for (int i = 0; i < 12; i++)
        g_string_append_printf(text,
                               "facet normal 0 0 0\nouter loop\nvertex %s\nvertex %s\nvertex %s\n"
                               "endloop\nendfacet\n",
                               corner(SIDES[i / 2][0], 1), corner(SIDES[i / 2][i % 2 ? 3 : 1], 1),
                               corner(SIDES[i / 2][2], 1));
    put_file(path, g_string_append(text, "endsolid tube\n")->str, -1);
}

static double beyond_wall(const double place[3])
{
    double most = -INFINITY;

    for (int i = 0; i < 3; i++)
        most = MAX(most, fabs(place[i] - CENTRE[i]) - HALF[i]);
    return most;
}

static void assert_on_wall(const double place[3])
{
    g_assert_cmpfloat_with_epsilon(beyond_wall(place), 0, 0.01);
}

static void test_depth_lies_on_the_wall(void)
{
    put_obj("tube.obj", 1, FALSE);
    put_obj("metres.OBJ", 0.001, FALSE);
    put_text_stl("text.stl");
    put_file("poses.txt", AHEAD ASIDE, -1);
    put_file("k.txt", "20 0 10.5\n0 17 9\n0 0 1\n", -1);
    assert_text(SUCCEED(FLY("tube.obj"), "0", "--poses", "poses.txt"), "axes", "RAS");
    SUCCEED(FLY("metres.OBJ"), "1", "--poses", "poses.txt", "--units", "m", "--pose-units", "mm");
    assert_text(SUCCEED(FLY("text.stl"), "2", "--poses", "poses.txt"), "axes", "LPS");
    assert_text(SUCCEED(FLY("0/mesh.stl"), "3", "--poses", "0/poses.csv", "--camera", "k.txt"),
                "axes", "RAS");
    g_assert_cmpfloat(json_object_get_double_member(json_at("3/camera.json"), "fy"), ==, 17);
    for (int i = 0; i < 4; i++) {
        const char *folder = text_of("%d", i);

        g_assert_cmpfloat_with_epsilon(pose_of(folder, 1).rows[0][2], 0.8, 1e-6);
        g_assert_cmpfloat_with_epsilon(pose_of(folder, 1).rows[1][3], -52, 1e-4);
        place_pixels(folder, 0, assert_on_wall);
        place_pixels(folder, 1, assert_on_wall);
    }
}

static void test_found_path(void)
{
    put_obj("tube.obj", 1, FALSE);

    int frames = (int)vs_json_count(SUCCEED(FLY("tube.obj"), "a", "--step", "4"), "frames");
    double least_roll = 1, most_roll = -1;

    g_assert_cmpfloat(fabs(pose_of("a", 0).rows[2][3] - pose_of("a", frames - 1).rows[2][3]), >,
                      55);
    for (int i = 0; i < frames; i++) {
        Matrix pose = pose_of("a", i);

        g_assert_cmpfloat(
            beyond_wall((double[]){pose.rows[0][3], pose.rows[1][3], pose.rows[2][3]}), <, -2);
        g_assert_cmpfloat(fabs(pose.rows[2][2]), >, 0.8);
        least_roll = MIN(least_roll, pose.rows[0][0]);
        most_roll = MAX(most_roll, pose.rows[0][0]);
        place_pixels("a", i, assert_on_wall);
    }
    g_assert_cmpfloat(most_roll - least_roll, >, 1);

    SUCCEED(FLY("tube.obj"), "steady", "--step", "4", "--light", "steady");
    g_assert_cmpstr(fingerprint("a/depth"), ==, fingerprint("steady/depth"));
    g_assert_cmpstr(fingerprint("a/images"), !=, fingerprint("steady/images"));

    SUCCEED(FLY("tube.obj"), "b", "--start", "40,-50,140", "--to", "2", "--count", "1");
    g_assert_cmpfloat_with_epsilon(pose_of("b", 0).rows[2][3], 145, 5);
    FAIL(WORDS("start is outside"), FLY("tube.obj"), "x", "--start", "0,0,0");
    FAIL(WORDS("does not fit"), FLY("tube.obj"), "x", "--scope-diameter", "20");
    MISUSE("no branch 2", FLY("tube.obj"), "x", "--branch", "2");
}

static void test_open_end(void)
{
    put_obj("tube.obj", 1, TRUE);
    put_file("poses.txt", "1 0 0 40 0 -1 0 -50 0 0 -1 120\n", -1);
    SUCCEED(ALONG("poses.txt"));
    g_assert_cmpuint(map_of("out", "depth", 0)->values[8 * 24 + 12], ==, 0);
    g_assert_cmpuint(map_of("out", "masks", 0)->values[8 * 24 + 12], ==, 1);
    g_assert_cmpuint(map_of("out", "masks", 0)->values[0], ==, 0);
}

/* A quarter turn about z, however it is written. */
static void test_forms_of_poses(void)
{
    static const char *const forms[] = {
        "0,1,0,0,-1,0,0,0,0,0,1,0,40,-50,120,1\r\n",
        "0 -1 0 40\n1 0 0 -50\n0 0 1 120\n0 0 0 1\n",
        "# by a tracker\n0.04 40 -50 120 0 0 0.70711 0.70711\n",
        "# x y z qw qx qy qz\n40 -50 120 0.70711 0 0 0.70711\n",
        "Q0;Qx;Qy;Qz;Tx;Ty;Tz\n0,70711;0;0;0,70711;40;-50;120\n",
    };
    const Matrix turned = {{{0, -1, 0, 40}, {1, 0, 0, -50}, {0, 0, 1, 120}}};

    put_obj("tube.obj", 1, FALSE);
    for (int i = 0; i < (int)G_N_ELEMENTS(forms); i++) {
        put_file("poses.txt", forms[i], -1);
        SUCCEED(FLY("tube.obj"), text_of("%d", i), "--poses", "poses.txt");

        Matrix pose = pose_of(text_of("%d", i), 0);

        for (int j = 0; j < 12; j++)
            g_assert_cmpfloat_with_epsilon(pose.rows[j / 4][j % 4], turned.rows[j / 4][j % 4],
                                           1e-5);
    }
}

static void test_bad_poses(void)
{
    static const char *const cases[][2] = {
        {"", "holds no poses"},
        {AHEAD "1 0 0 40 0 1 0 -50 0 0 1\n", "Row 2 is no pose: it has too few"},
        {"40 -50 120 0 90 0\n", "too few"},
        {AHEAD "1 0 0 nan 0 1 0 -50 0 0 1 120\n", "not finite"},
        {"1.1 0 0 40 0 1.1 0 -50 0 0 1.1 120\n", "not rigid, since it scales"},
        {"-1 0 0 40 0 1 0 -50 0 0 1 120\n", "not rigid, since it mirrors"},
        {"1 0 0 40 0 1 0 -50 0 0 1 120 0 0 0 2\n", "not rigid, since its last row"},
        {"40 -50 120 0 0 0 0\n", "not of length 1"},
        {"0.04 -0.05 0.12 0 0 0 1\n0.04 -0.05 0.15 0 0 0 1\n", "the unit m (--pose-units)"},
        {"-40 50 120 0 0 0 1\n", "LPS and RAS swapped"},
        {"-40 50 -120 0 0 0 1\n", "--invert-poses"},
        {"400 7 7 0 0 0 1\n", "belong to this mesh"},
    };

    put_obj("tube.obj", 1, FALSE);
    FAIL(WORDS("poses.txt", "No such file"), ALONG("poses.txt"));
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file("poses.txt", cases[i][0], -1);
        FAIL(WORDS("poses.txt", cases[i][1]), ALONG("poses.txt"));
    }
    put_file("poses.txt", AHEAD ASIDE, -1);
    FAIL(WORDS("holds 2 poses", "3 frames"), ALONG("poses.txt"), "--count", "3");
    g_assert_false(exists("out"));

    put_file("poses.txt", AHEAD ASIDE "1 0 0 0 0 1 0 0 0 0 1 0\n", -1);
    assert_ending(VERISIM(ALONG("poses.txt")), 0, WORDS("1 of the 3 poses are outside"));
}

static void test_wrong_unit(void)
{
    put_obj("m.obj", 0.001, FALSE);
    put_obj("um.obj", 1000, FALSE);
    put_obj("tube.obj", 1, FALSE);
    put_obj("small.obj", 0.25, FALSE);
    FAIL(WORDS("m.obj", "unit seems wrong", "--units m it would be 100 mm"), FLY("m.obj"), "x");
    FAIL(WORDS("--units um"), FLY("um.obj"), "x");
    FAIL(WORDS("--units mm"), FLY("tube.obj"), "x", "--units", "m");
    FAIL(WORDS("--units cm", "If it is that small"), FLY("small.obj"), "x");
    SUCCEED(FLY("small.obj"), "x", "--units", "mm");
}

static void test_bad_meshes(void)
{
    static const char *const cases[][3] = {
        {"a.obj", "", "is empty"},
        {"a.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\n", "is empty"},
        {"a.obj", "v 0 0 0\nv 9 0 0\nv 18 0 0\nf 1 2 3\n", "no triangle has an area"},
        {"a.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 4\n", "no readable mesh"},
        {"a.obj", "v 0 0 0\nv 90 0 0\nv 0 90 0\nf 1 2 3\n", "surrounds no space"},
        {"a.stl", "solid a\nendsolid a\n", "is empty"},
        {"a.vtk", "# vtk DataFile", ".obj and .stl"},
    };
    const char no_triangles[84] = {0};

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file(cases[i][0], cases[i][1], -1);
        FAIL(WORDS(cases[i][0], cases[i][2]), FLY(cases[i][0]), "x");
    }
    put_file("a.stl", no_triangles, sizeof no_triangles);
    FAIL(WORDS("is empty"), FLY("a.stl"), "x");
    put_obj("tube.obj", 1, FALSE);
    SUCCEED(FLY("tube.obj"), "whole", "--count", "1");
    cut_in_half("whole/mesh.stl");
    FAIL(WORDS("cut short", "12 triangles"), FLY("whole/mesh.stl"), "x");
    g_assert_false(exists("x"));
}

static void test_miscounted_dataset(void)
{
    const char *row = "1,0,0,0,0,1,0,0,0,0,1,0,1,2,3,1\n";

    SUCCEED("simulate", "--out", "a", "--count", "2", "--size", "32x32");
    for (int i = 0; i < 2; i++) {
        copy_file(text_of("a/images/%06d.png", i), text_of("cecum_t1_a/%04d_color.png", i));
        copy_file(text_of("a/depth/%06d.png", i), text_of("cecum_t1_a/%04d_depth.tiff", i));
    }
    put_file("cecum_t1_a/pose.txt", text_of("%s%s%s", row, row, row), -1);
    assert_holds(VERISIM("inspect", "cecum_t1_a").out, "pose.txt has 3 poses for 2 frames");
    put_file("cecum_t1_a/pose.txt", text_of("%s%s", row, row), -1);
    g_assert_null(strstr(VERISIM("inspect", "cecum_t1_a").out, "pose.txt"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/mesh/depth-lies-on-the-wall", test_depth_lies_on_the_wall);
    add_test("/mesh/found-path", test_found_path);
    add_test("/mesh/open-end", test_open_end);
    add_test("/mesh/forms-of-poses", test_forms_of_poses);
    add_test("/mesh/bad-poses", test_bad_poses);
    add_test("/mesh/wrong-unit", test_wrong_unit);
    add_test("/mesh/bad-meshes", test_bad_meshes);
    add_test("/mesh/miscounted-dataset", test_miscounted_dataset);
    return g_test_run();
}
