/* A simulated dataset, read back as docs/simulate.md tells users to read it. */
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/mask-file.h"
#include "engine/simulate/laparoscopy.h"
#include "engine/simulate/material.h"
#include "tests/support/support.h"

#include <errno.h>
#include <json-glib/json-glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const VsSimulation SIMULATION = {VS_SCENE_LAPAROSCOPY, VS_LOOK_CAMERA, 3, {160, 96}, 21};

static const char *simulate(void)
{
    const char *folder = vs_test_folder();

    g_assert_true(vs_simulation_begin(&SIMULATION, folder, NULL));
    for (int index = 0; index < SIMULATION.count; index++)
        g_assert_true(vs_simulation_write_frame(&SIMULATION, index, folder, NULL));
    g_assert_true(vs_simulation_finish(&SIMULATION, folder, NULL));
    return folder;
}

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;

    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static JsonObject *read_json(const char *folder, const char *name)
{
    g_autofree char *text = read_text(folder, name);
    g_autoptr(JsonNode) root = json_from_string(text, NULL);

    return json_node_dup_object(root);
}

static VsMask *read_values(const char *folder, const char *subfolder, const char *frame)
{
    g_autofree char *path = g_strdup_printf("%s/%s/%s.png", folder, subfolder, frame);

    return vs_mask_read(path, NULL, NULL);
}

static VsVec lift(JsonObject *camera, char **pose, int x, int y, guint32 stored_depth)
{
    double z = stored_depth * json_object_get_double_member(camera, "depth_unit_mm");
    double local[4] = {(x - json_object_get_double_member(camera, "cx")) * z /
                           json_object_get_double_member(camera, "fx"),
                       (y - json_object_get_double_member(camera, "cy")) * z /
                           json_object_get_double_member(camera, "fy"),
                       z, 1};
    VsVec world = {0};

    for (int i = 0; i < 12; i++)
        world[i / 4] += g_ascii_strtod(pose[i], NULL) * local[i % 4];
    return world;
}

/* Whether another camera sees that class at that place, to within 0.3 mm. */
static gboolean confirms(const VsRaster *witness, VsVec point, guint32 value)
{
    const VsCamera *camera = &witness->camera;
    VsVec offset = point - camera->position;
    float depth = vs_dot(offset, camera->ahead), scale = camera->pinhole.focal / depth;
    long x = lrintf(vs_dot(offset, camera->right) * scale + camera->pinhole.centre_x);
    long y = lrintf(vs_dot(offset, camera->down) * scale + camera->pinhole.centre_y);

    if (x < 0 || y < 0 || x >= witness->size.width || y >= witness->size.height)
        return FALSE;

    const VsFragment *fragment = &witness->fragments[y * witness->size.width + x];
    return vs_material_class(fragment->material) == value && fabsf(fragment->depth - depth) < 0.3f;
}

static double confirmed_share(const char *folder, const char *pose_line, const VsRaster *witness)
{
    g_auto(GStrv) fields = g_strsplit(pose_line, ",", -1);
    g_autoptr(JsonObject) camera = read_json(folder, "camera.json");
    g_autoptr(VsMask) mask = read_values(folder, "masks", fields[0]);
    g_autoptr(VsMask) depth = read_values(folder, "depth", fields[0]);
    double seen = 0, confirmed = 0;

    g_assert_cmpuint(g_strv_length(fields), ==, 13);
    for (int y = 0, i = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++, i++) {
            seen += depth->values[i] > 0;
            confirmed += confirms(witness, lift(camera, fields + 1, x, y, depth->values[i]),
                                  mask->values[i]);
        }
    }
    return confirmed / seen;
}

/* Depth, camera and pose put each pixel where a second camera finds the same surface. The rest is
 * hidden from that camera, or so steep that its nearest pixel is off by more than the limit. */
static void test_second_view(void)
{
    const char *folder = simulate();
    g_autofree char *poses = read_text(folder, "poses.csv");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(poses), "\n", -1);
    const VsSize size = {900, 900};

    g_assert_cmpuint(g_strv_length(lines), ==, 1 + SIMULATION.count);
    for (int index = 0; index < SIMULATION.count; index++) {
        VsLaparoscopy scene = vs_laparoscopy_choose(&SIMULATION, index);
        VsVec place = scene.camera.position - scene.camera.ahead * 8 + vs_vec(3, 2, 0);

        scene.camera = vs_camera_aim(place, place + scene.camera.ahead, 0.7f, 1.9f, size);

        g_autoptr(VsRaster) witness = vs_laparoscopy_draw(&scene, size, NULL);
        g_assert_cmpfloat(confirmed_share(folder, lines[1 + index], witness), >, 0.85);
        g_assert_cmpfloat(
            confirmed_share(folder, lines[1 + (index + 1) % SIMULATION.count], witness), <, 0.1);
    }
}

static void test_files_hold_the_frame(void)
{
    const char *folder = simulate();
    g_autoptr(VsSimulatedFrame) frame = vs_simulation_render(&SIMULATION, 2, NULL);
    g_autofree char *path = g_build_filename(folder, "images", "000002.png", NULL);
    g_autoptr(VsImage) image = vs_image_read(path, NULL);
    g_autoptr(VsMask) mask = read_values(folder, "masks", "000002");
    g_autoptr(VsMask) depth = read_values(folder, "depth", "000002");
    g_autoptr(JsonObject) legend = read_json(folder, "classes.json");
    JsonArray *classes = json_object_get_array_member(legend, "classes");
    JsonObject *liver = json_array_get_object_element(classes, 1);
    const gsize pixels = (gsize)160 * 96;

    g_assert_cmpmem(image->pixels, 3 * pixels, frame->image->pixels, 3 * pixels);
    g_assert_cmpmem(mask->values, 4 * pixels, frame->mask->values, 4 * pixels);
    for (gsize i = 0; i < pixels; i++)
        g_assert_cmpfloat_with_epsilon(depth->values[i] / 100.0, frame->depth[i], 0.0051);
    g_assert_cmpuint(json_array_get_length(classes), ==, 5);
    g_assert_cmpint(json_object_get_int_member(liver, "value"), ==, 1);
    g_assert_cmpstr(json_object_get_string_member(liver, "name"), ==, "liver");
    g_assert_cmpstr(json_object_get_string_member(liver, "color"), ==, "#d55e00");
}

static void assert_in_use(const VsSimulation *simulation, const char *folder)
{
    g_autoptr(GError) error = NULL;

    g_assert_false(vs_simulation_begin(simulation, folder, &error));
    g_assert_error(error, VS_ERROR, VS_ERROR_BAD_INPUT);
    g_assert_nonnull(strstr(error->message, folder));
}

static void test_overwrites_nothing(void)
{
    const char *theirs = vs_test_folder(), *ours = vs_test_folder();
    g_autofree char *images = g_build_filename(theirs, "images", NULL);
    VsSimulation other = SIMULATION;

    g_assert_true(vs_file_make_folder(images, NULL));
    assert_in_use(&SIMULATION, theirs);

    g_assert_true(vs_simulation_begin(&SIMULATION, ours, NULL));
    other.seed++;
    assert_in_use(&other, ours);
    g_assert_true(vs_simulation_begin(&SIMULATION, ours, NULL));
}

static ssize_t write_to_full_disk(G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED const void *data,
                                  G_GNUC_UNUSED size_t size)
{
    errno = ENOSPC;
    return -1;
}

static void test_full_disk(void)
{
    static const VsFileSystem full = {write_to_full_disk, fsync, rename};
    const char *folder = vs_test_folder();
    g_autoptr(GError) error = NULL;

    g_assert_true(vs_simulation_begin(&SIMULATION, folder, NULL));
    vs_file_set_system(&full);
    g_assert_false(vs_simulation_write_frame(&SIMULATION, 1, folder, &error));
    vs_file_set_system(NULL);
    g_assert_error(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC);
    g_assert_nonnull(strstr(error->message, "000001.png"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/folder/second-view", test_second_view);
    g_test_add_func("/folder/files-hold-the-frame", test_files_hold_the_frame);
    g_test_add_func("/folder/overwrites-nothing", test_overwrites_nothing);
    g_test_add_func("/folder/full-disk", test_full_disk);
    return g_test_run();
}
