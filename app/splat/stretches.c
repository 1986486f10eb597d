#include "app/splat/stretches.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { FEWEST_FRAMES = 3, MOST_FRAMES = 400 };
/* Frames that lie farther apart do not follow one path. */
enum { LONGEST_HOP_MM = 20 };

GPtrArray *vs_usable_frames(const GPtrArray *frames)
{
    GPtrArray *usable = g_ptr_array_new();

    for (guint i = 0; i < frames->len; i++) {
        VsFrame *frame = frames->pdata[i];

        if (frame->split == VS_SPLIT_TRAIN && !frame->left_out)
            g_ptr_array_add(usable, frame);
    }
    return usable;
}

static gboolean check_geometry_files(const VsDataset *dataset, GError **error)
{
    for (guint i = 0; i < dataset->problems->len; i++) {
        const VsProblem *problem = dataset->problems->pdata[i];

        if (problem->kind == VS_PROBLEM_BAD_GEOMETRY)
            return vs_fail(error, VS_ERROR_BAD_INPUT, "%s: %s", vs_file_label(problem->path),
                           problem->cause);
    }
    return TRUE;
}

static gboolean check_posed(const GPtrArray *frames, GError **error)
{
    const VsFrame *first_lacking = NULL;
    guint posed = 0;

    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];
        const gboolean is_new =
            i == 0 || frame->dataset != ((const VsFrame *)frames->pdata[i - 1])->dataset;

        if (is_new && !check_geometry_files(frame->dataset, error))
            return FALSE;
        posed += frame->pose != NULL;
        if (!first_lacking && !frame->pose)
            first_lacking = frame;
    }
    if (first_lacking && posed == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The frames in %s have no poses. Splatting needs a poses.csv, as "
                         "“simulate” writes, or the pose file of a known dataset"),
                       vs_file_label(first_lacking->dataset->folder));
    return !first_lacking ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("There are poses for only %1$u of the %2$u virtual frames. The first without "
                     "one is %3$s"),
                   posed, frames->len, vs_file_label(first_lacking->image_path));
}

static gboolean check_calibrated(const GPtrArray *frames, GError **error)
{
    for (guint i = 0; i < frames->len; i++) {
        const VsDataset *dataset = ((const VsFrame *)frames->pdata[i])->dataset;

        if (!dataset->camera)
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("The frames in %s have no calibration. Splatting needs a camera.json "
                             "with fx, fy, cx and cy, as “simulate” writes"),
                           vs_file_label(dataset->folder));
    }
    return TRUE;
}

static gboolean of_one_recording(const VsFrame *a, const VsFrame *b)
{
    g_autofree char *first = g_path_get_dirname(a->image_path);
    g_autofree char *second = g_path_get_dirname(b->image_path);

    return a->dataset == b->dataset && g_str_equal(first, second) &&
           a->size.width == b->size.width && a->size.height == b->size.height;
}

static double way_between(const VsFrame *a, const VsFrame *b)
{
    const double *from = a->pose, *to = b->pose;

    return hypot(hypot(from[3] - to[3], from[7] - to[7]), from[11] - to[11]);
}

/* The end of the stretch that begins at `first`. */
static guint end_of_stretch(const GPtrArray *frames, guint first, double longest)
{
    guint end = first + 1;

    while (end < MIN(frames->len, first + MOST_FRAMES) &&
           of_one_recording(frames->pdata[first], frames->pdata[end]) &&
           way_between(frames->pdata[end - 1], frames->pdata[end]) <= LONGEST_HOP_MM &&
           way_between(frames->pdata[first], frames->pdata[end]) <= longest)
        end++;
    return end;
}

static GPtrArray *cut(const GPtrArray *frames, double longest)
{
    GPtrArray *stretches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (guint first = 0, end; first < frames->len; first = end) {
        end = end_of_stretch(frames, first, longest);
        if (end - first >= FEWEST_FRAMES)
            g_ptr_array_add(stretches,
                            g_ptr_array_new_take(
                                g_memdup2(frames->pdata + first, (end - first) * sizeof(gpointer)),
                                end - first, NULL));
    }
    return stretches;
}

/* Those at evenly spread frames, so that the stub at a path's end is seldom among them. */
static GPtrArray *choose(const GPtrArray *all, guint count)
{
    GPtrArray *chosen = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    guint64 total = 0, passed = 0;

    for (guint i = 0; i < all->len; i++)
        total += ((const GPtrArray *)all->pdata[i])->len;
    for (guint i = 0; i < all->len && chosen->len < count; i++) {
        passed += ((const GPtrArray *)all->pdata[i])->len;
        if (2 * passed * count >= (2 * (guint64)chosen->len + 1) * total ||
            all->len - i <= count - chosen->len)
            g_ptr_array_add(chosen, g_ptr_array_ref(all->pdata[i]));
    }
    return chosen;
}

GPtrArray *vs_find_stretches(const GPtrArray *frames, const VsSplatOptions *options, GError **error)
{
    g_autoptr(GPtrArray) usable = vs_usable_frames(frames);

    if (!check_posed(usable, error) || !check_calibrated(usable, error))
        return NULL;

    g_autoptr(GPtrArray) all = cut(usable, options->stretch_mm);

    if (all->len > 0)
        return choose(all, options->stretches > 0 ? options->stretches : all->len);
    vs_fail(error, VS_ERROR_BAD_INPUT,
            _("Among the %1$u virtual frames, no %2$d in a row lie within %3$d mm. Splatting needs "
              "frames that follow a path closely, with poses in mm"),
            usable->len, FEWEST_FRAMES, MIN(options->stretch_mm, LONGEST_HOP_MM));
    return NULL;
}
