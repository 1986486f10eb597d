#include "engine/simulate/folder.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/mask-file.h"
#include "engine/simulate/raster.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define FRAME_NAME "%06d"
#define OPTIONS_FILE "simulation.json"

enum { FORMAT_VERSION = 1, DEPTH_STEPS_PER_MM = 100 };
enum { IMAGES, MASKS, DEPTH };
static const char *const SUBFOLDERS[] = {[IMAGES] = "images", [MASKS] = "masks", [DEPTH] = "depth"};

static gboolean write_text(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return vs_file_write(path, text, strlen(text), error);
}

static char *describe_options(const VsSimulation *simulation, const char *more)
{
    return g_strdup_printf("{\"version\": %d, \"scene\": \"%s\", \"look\": \"%s\", \"count\": %d, "
                           "\"size\": \"%dx%d\", \"seed\": %" G_GUINT64_FORMAT "%s}\n",
                           FORMAT_VERSION, vs_scene_name(simulation->scene),
                           vs_look_name(simulation->look), simulation->count,
                           simulation->size.width, simulation->size.height, simulation->seed, more);
}

static gboolean check_unused(const char *folder, const char *options, GError **error)
{
    g_autofree char *path = g_build_filename(folder, OPTIONS_FILE, NULL);
    g_autoptr(GBytes) stored = vs_file_read(path, strlen(options), NULL);
    g_autoptr(GBytes) wanted = g_bytes_new_static(options, strlen(options));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);

    if (!listing)
        return FALSE;
    if (!g_dir_read_name(listing) || (stored && g_bytes_equal(stored, wanted)))
        return TRUE;
    return vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("“%s” already holds other files; choose a new or empty folder"),
                   vs_file_label(folder));
}

gboolean vs_simulated_folder_begin(const VsSimulation *simulation, const char *more,
                                   const char *folder, GError **error)
{
    g_autofree char *options = describe_options(simulation, more);

    if (!vs_file_make_folder(folder, error) || !check_unused(folder, options, error) ||
        !write_text(folder, OPTIONS_FILE, options, error))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(SUBFOLDERS); i++) {
        g_autofree char *path = g_build_filename(folder, SUBFOLDERS[i], NULL);

        if (!vs_file_make_folder(path, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_depth(const float *depth, VsSize size, const char *path, GError **error)
{
    g_autofree guint16 *steps = vs_pixels_new(size, sizeof *steps, error);

    if (!steps)
        return FALSE;
    for (int i = 0; i < size.width * size.height; i++) {
        long step = lrintf(depth[i] * DEPTH_STEPS_PER_MM);

        steps[i] = step < G_MAXUINT16 ? (guint16)step : 0;
    }
    return vs_grey16_write(steps, size, path, error);
}

static char *frame_path(const char *folder, int subfolder, int index)
{
    return g_strdup_printf("%s/%s/" FRAME_NAME ".png", folder, SUBFOLDERS[subfolder], index);
}

gboolean vs_simulated_frame_write(const VsSimulatedFrame *frame, int index, const char *folder,
                                  GError **error)
{
    VsSize size = {frame->image->width, frame->image->height};
    g_autofree char *image = frame_path(folder, IMAGES, index);
    g_autofree char *mask = frame_path(folder, MASKS, index);
    g_autofree char *depth = frame_path(folder, DEPTH, index);

    /* The picture goes last, so that an interruption leaves none without its labels. */
    return vs_mask_write(frame->mask, NULL, mask, error) &&
           write_depth(frame->depth, size, depth, error) &&
           vs_image_write(frame->image, image, error);
}

static void append_number(GString *text, const char *before, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append(text, before);
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, "%.9g", number));
}

static char *describe_classes(const VsLegendEntry *classes, int count)
{
    GString *text = g_string_new("{\"classes\": [");

    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s\n  {\"value\": %d, \"name\": \"%s\", \"color\": \"%s\"}",
                               i ? "," : "", i, classes[i].name, classes[i].colour);
    return g_string_free_and_steal(g_string_append(text, "\n]}\n"));
}

static char *describe_camera(const VsLens *lens)
{
    const char *const *terms = vs_lens_term_names(lens->model);
    GString *text = g_string_new(NULL);

    append_number(text, "{\"width\": ", lens->size.width);
    append_number(text, ", \"height\": ", lens->size.height);
    if (lens->model != VS_LENS_SCARAMUZZA) {
        append_number(text, ", \"fx\": ", lens->fx);
        append_number(text, ", \"fy\": ", lens->fy);
    }
    append_number(text, ", \"cx\": ", lens->cx);
    append_number(text, ", \"cy\": ", lens->cy);
    if (vs_lens_distorts(lens)) {
        g_string_append_printf(text, ", \"model\": \"%s\"", vs_lens_model_name(lens->model));
        for (int i = 0; terms[i]; i++) {
            g_string_append_printf(text, ", \"%s\"", terms[i]);
            append_number(text, ": ", lens->terms[i]);
        }
    }
    append_number(text, ", \"depth_unit_mm\": ", 1.0 / DEPTH_STEPS_PER_MM);
    return g_string_free_and_steal(g_string_append(text, "}\n"));
}

static char *describe_poses(const GArray *poses)
{
    GString *text = g_string_new("frame,r11,r12,r13,x,r21,r22,r23,y,r31,r32,r33,z\n");

    for (int index = 0; index < (int)poses->len; index++) {
        VsPose pose = g_array_index(poses, VsPose, index);

        g_string_append_printf(text, FRAME_NAME, index);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                append_number(text, ",", pose.rotation[row][column]);
            append_number(text, ",", pose.position[row]);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free_and_steal(text);
}

gboolean vs_simulated_folder_finish(const VsLegendEntry *classes, int class_count,
                                    const VsLens *lens, const GArray *poses, const char *folder,
                                    GError **error)
{
    g_autofree char *legend = describe_classes(classes, class_count);
    g_autofree char *camera = describe_camera(lens);
    g_autofree char *table = describe_poses(poses);

    return write_text(folder, "classes.json", legend, error) &&
           write_text(folder, "camera.json", camera, error) &&
           write_text(folder, "poses.csv", table, error);
}
