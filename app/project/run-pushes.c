#include "app/project/run-pushes.h"

#include "app/project/run-previews.h"
#include "app/project/run-steps.h"
#include "app/project/thinning.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weights.h"

#include <glib/gi18n-lib.h>

#define SUFFIX ".safetensors"

enum { LARGEST_SIDE = 4096 };

static char *pushes_folder(const char *run_folder)
{
    return g_build_filename(run_folder, VS_RUN_PUSHES, NULL);
}

static char *key_of(const char *term, guint frame)
{
    return g_strdup_printf("%s.%u", term, frame);
}

GArray *vs_push_steps(const char *run_folder)
{
    g_autofree char *folder = pushes_folder(run_folder);

    return vs_steps_in(folder, SUFFIX);
}

VsPlanes *vs_push_read(const char *run_folder, int step, const char *term, guint frame,
                       GError **error)
{
    g_autofree char *folder = pushes_folder(run_folder);
    g_autofree char *path = vs_step_path(folder, step, SUFFIX);
    g_autofree char *key = key_of(term, frame);
    g_autoptr(VsTensorSet) maps = vs_weights_read(path, error);

    if (!maps)
        return NULL;

    const VsTensor *tensor = vs_tensor_set_find(maps, key);
    if (!tensor || tensor->rank != 2 || tensor->count == 0 ||
        MAX(tensor->dims[0], tensor->dims[1]) > LARGEST_SIDE) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("%s has no map of %s"), vs_file_label(path), term);
        return NULL;
    }

    VsPlanes *map = vs_planes_new((VsSize){(int)tensor->dims[1], (int)tensor->dims[0]}, 1);
    memcpy(map->values, tensor->data, tensor->count * sizeof(float));
    return map;
}

static gboolean remove_step(const char *folder, int step, GError **error)
{
    g_autofree char *path = vs_step_path(folder, step, SUFFIX);

    return vs_file_remove(path, error);
}

gboolean vs_pushes_write(const char *run_folder, int step, const GArray *pushes, GError **error)
{
    g_autofree char *folder = pushes_folder(run_folder);
    g_autofree char *path = vs_step_path(folder, step, SUFFIX);
    g_autoptr(VsTensorSet) maps = vs_tensor_set_new();

    for (guint i = 0; i < pushes->len; i++) {
        const VsPush *push = &g_array_index(pushes, VsPush, i);
        g_autofree char *key = key_of(push->term, push->frame);
        const gint64 dims[] = {push->map->height, push->map->width};
        VsTensor *tensor = vs_tensor_set_add(maps, key, G_N_ELEMENTS(dims), dims, error);

        if (!tensor)
            return FALSE;
        memcpy(tensor->data, push->map->values, tensor->count * sizeof(float));
    }
    if (!vs_file_make_folder(folder, error) || !vs_weights_write(maps, path, error))
        return FALSE;

    g_autoptr(GArray) steps = vs_steps_in(folder, SUFFIX);
    const int *list = (const int *)steps->data;
    return steps->len <= VS_PREVIEW_MAX_STEPS ||
           remove_step(folder, list[vs_most_crowded_step(list, steps->len, 0)], error);
}

gboolean vs_pushes_remove_after(const char *run_folder, int step, GError **error)
{
    g_autofree char *folder = pushes_folder(run_folder);
    g_autoptr(GArray) steps = vs_steps_in(folder, SUFFIX);

    vs_remove_temporaries(folder);
    for (guint i = 0; i < steps->len; i++) {
        const int other = g_array_index(steps, int, i);

        if (other > step && !remove_step(folder, other, error))
            return FALSE;
    }
    return TRUE;
}
