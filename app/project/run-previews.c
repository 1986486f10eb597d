#include "app/project/run-previews.h"

#include "app/project/run-steps.h"
#include "app/project/thinning.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

/* The sources are stored as step 0. The first frame's file comes last and goes first, so that it
 * stands for a whole preview. */
#define FIRST_FRAME "-0.png"

static char *previews_folder(const char *run_folder)
{
    return g_build_filename(run_folder, VS_RUN_PREVIEWS, NULL);
}

static char *frame_path(const char *folder, int step, guint frame)
{
    g_autofree char *suffix = g_strdup_printf("-%u.png", frame);

    return vs_step_path(folder, step, suffix);
}

static gboolean write_frames(const char *folder, int step, GPtrArray *images, GError **error)
{
    if (!vs_file_make_folder(folder, error))
        return FALSE;
    for (guint i = images->len; i-- > 0;) {
        g_autofree char *path = frame_path(folder, step, i);
        if (!vs_image_write(images->pdata[i], path, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean remove_frames(const char *folder, int step, GError **error)
{
    for (guint i = 0; i < VS_PREVIEW_FRAMES; i++) {
        g_autofree char *path = frame_path(folder, step, i);
        if (!vs_file_remove(path, error))
            return FALSE;
    }
    return TRUE;
}

static GStrv list_frames(const char *folder, int step)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (guint i = 0; i < VS_PREVIEW_FRAMES; i++) {
        g_autofree char *path = frame_path(folder, step, i);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            break;
        g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

gboolean vs_preview_write_sources(const char *run_folder, GPtrArray *images, GError **error)
{
    g_autofree char *folder = previews_folder(run_folder);

    return write_frames(folder, 0, images, error);
}

gboolean vs_preview_write(const char *run_folder, int step, GPtrArray *images, GError **error)
{
    g_autofree char *folder = previews_folder(run_folder);

    if (!write_frames(folder, step, images, error))
        return FALSE;

    g_autoptr(GArray) steps = vs_steps_in(folder, FIRST_FRAME);
    while (steps->len > VS_PREVIEW_MAX_STEPS) {
        guint index = vs_most_crowded_step((const int *)steps->data, steps->len, 0);
        if (!remove_frames(folder, g_array_index(steps, int, index), error))
            return FALSE;
        g_array_remove_index(steps, index);
    }
    return TRUE;
}

gboolean vs_previews_remove_after(const char *run_folder, int step, GError **error)
{
    g_autofree char *folder = previews_folder(run_folder);
    g_autoptr(GArray) steps = vs_steps_in(folder, FIRST_FRAME);

    vs_remove_temporaries(folder);
    for (guint i = 0; i < steps->len; i++) {
        int other = g_array_index(steps, int, i);
        if (other > step && !remove_frames(folder, other, error))
            return FALSE;
    }
    return TRUE;
}

GStrv vs_preview_sources(const char *run_folder)
{
    g_autofree char *folder = previews_folder(run_folder);

    return list_frames(folder, 0);
}

static void free_preview(gpointer preview)
{
    g_strfreev(((VsPreview *)preview)->paths);
    g_free(preview);
}

GPtrArray *vs_preview_list(const char *run_folder)
{
    g_autofree char *folder = previews_folder(run_folder);
    g_autoptr(GArray) steps = vs_steps_in(folder, FIRST_FRAME);
    g_auto(GStrv) sources = list_frames(folder, 0);
    GPtrArray *previews = g_ptr_array_new_with_free_func(free_preview);

    for (guint i = 0; i < steps->len; i++) {
        VsPreview *preview = g_new(VsPreview, 1);

        preview->step = g_array_index(steps, int, i);
        preview->paths = list_frames(folder, preview->step);
        if (sources[0] && g_strv_length(preview->paths) == g_strv_length(sources))
            g_ptr_array_add(previews, preview);
        else
            free_preview(preview);
    }
    return previews;
}
