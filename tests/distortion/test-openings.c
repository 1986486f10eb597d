/* Distortion in the direction to-virtual, on drawn frames whose openings are known. */
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "tests/app/driver.h"

#include <math.h>

enum { SIDE = 128, RADIUS = 12 };

typedef struct {
    int x, y; /* 0 for none */
} Spot;

typedef struct {
    Spot openings[2];
    gboolean glare, bubbles, fog, border;
} Scene;

static const Spot left = {40, 48}, right = {92, 84};

static double distance(Spot spot, int x, int y)
{
    return spot.x ? hypot(x - spot.x, y - spot.y) : INFINITY;
}

static double level_at(Scene scene, double wall, int x, int y)
{
    double level = wall;

    for (int i = 0; i < 2; i++)
        level *= 1 - 0.7 * exp(-pow(distance(scene.openings[i], x, y) / RADIUS, 4));
    if (scene.fog)
        level = 0.3 * level + 90 + 50 * sin(x / 9.0) * cos(y / 11.0);
    if (scene.bubbles && x > 70 && y < 40 && fabs(hypot(x % 10 - 5, y % 10 - 5) - 4) < 0.6)
        level = 230;
    if (scene.glare && distance((Spot){44, 96}, x, y) < RADIUS)
        level = 255;
    return scene.border && distance((Spot){SIDE / 2, SIDE / 2}, x, y) > 0.56 * SIDE ? 0 : level;
}

static void draw(const char *folder, const char *name, Scene scene, const double *wall)
{
    g_autoptr(VsImage) image = vs_image_new(SIDE, SIDE, NULL);

    for (int i = 0; i < 3 * SIDE * SIDE; i++)
        image->pixels[i] = (guint8)level_at(scene, wall[i % 3], i / 3 % SIDE, i / 3 / SIDE);
    g_assert_true(vs_file_make_folder(folder, NULL));
    g_assert_true(vs_image_write(image, text_of("%s/%s.png", folder, name), NULL));
}

static void add_pair(const char *name, Scene real, Scene made)
{
    draw("real", name, real, (double[]){210, 90, 80});
    draw("made", name, made, (double[]){170, 180, 190});
}

static JsonObject *score(void)
{
    make_folders();
    SUCCEED("new", "study", "--synthetic", "plain", "--real", "real");
    SUCCEED("add", "study", "--translated", "made", "--run", "a", "--direction", "to-virtual");
    return SUCCEED("distortion", "study", "--run", "a", "--out", "maps");
}

static void assert_region(JsonObject *answer, const char *name, const char *sentence, Spot spot)
{
    JsonObject *frame = find_entry(answer, "frames", "name", name);
    JsonArray *box =
        json_object_get_array_member(find_entry(frame, "regions", "sentence", sentence), "box");
    const int middle[] = {spot.x, spot.y};

    g_assert_cmpfloat(json_object_get_double_member(frame, "score"), >, 0.9);
    for (int axis = 0; axis < 2; axis++)
        g_assert_cmpfloat_with_epsilon(json_array_get_double_element(box, axis) +
                                           json_array_get_double_element(box, axis + 2) / 2,
                                       middle[axis], 3);
    g_assert_cmpint(picture_at(text_of("maps/%s.png", name))->pixels[3L * (spot.y * SIDE + spot.x)],
                    >, 200);
}

static void test_faults_are_named(void)
{
    const Scene one = {.openings = {left}}, both = {.openings = {left, right}};

    add_pair("more", one, both);
    add_pair("fewer", both, one);
    add_pair("moved", one, (Scene){.openings = {right}});
    add_pair("flat", one, (Scene){0});
    add_pair("veiled", (Scene){.openings = {left}, .fog = TRUE}, both);

    JsonObject *answer = score();

    assert_region(answer, "more", "an opening appeared", right);
    assert_region(answer, "fewer", "an opening vanished", right);
    assert_region(answer, "moved", "moved from here", left);
    assert_region(answer, "moved", "moved to here", right);
    assert_region(answer, "flat", "an opening vanished", left);
    assert_region(answer, "veiled", "an opening appeared", right);
    g_assert_cmpuint(objects_of(find_entry(answer, "frames", "name", "more"), "regions")->len, ==,
                     1);
    FAIL(WORDS("to-virtual"), "distortion", "study", "--run", "a", "--signal", "segmenter");
}

static void test_removed_artifacts_are_no_fault(void)
{
    const Scene clean = {.openings = {left, right}};

    add_pair("glare", (Scene){.openings = {left, right}, .glare = TRUE}, clean);
    add_pair("bubbles", (Scene){.openings = {left, right}, .bubbles = TRUE}, clean);
    add_pair("fog", (Scene){.openings = {left, right}, .fog = TRUE}, clean);
    add_pair("border", (Scene){.openings = {left, right}, .border = TRUE}, clean);
    add_pair("wall", (Scene){.glare = TRUE, .bubbles = TRUE}, (Scene){0});
    add_pair("false", (Scene){.openings = {left}, .glare = TRUE}, clean);

    JsonObject *answer = score();

    g_assert_cmpuint(objects_of(answer, "frames")->len, ==, 6);
    assert_count(answer, "distorted", 1);
    assert_region(answer, "false", "an opening appeared", right);

    answer = SUCCEED("export", "study", "--run", "a", "--out", "set", "--confirm-real",
                     "--with-out-of-body", "--max-distortion", "0.5");
    assert_count(answer, "images", 5);
    assert_text(find_entry(answer, "left_out", "file", "false.png"), "reason", "distorted");

    draw("made", "false", (Scene){.openings = {left}}, (double[]){170, 180, 190});
    assert_count(SUCCEED("distortion", "study", "--run", "a"), "distorted", 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/openings/faults-are-named", test_faults_are_named);
    add_test("/openings/removed-artifacts-are-no-fault", test_removed_artifacts_are_no_fault);
    return g_test_run();
}
