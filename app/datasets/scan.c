#include "app/datasets/scan.h"

#include "app/datasets/classes.h"
#include "app/datasets/layout.h"
#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/datasets/video-view.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/field-of-view.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

enum { PROGRESS_INTERVAL = 100 * G_TIME_SPAN_MILLISECOND };

/* What reading one frame's files gave. */
typedef struct {
    VsFrame *frame;
    GError *image_error, *mask_error;
    GArray *tallies;
    VsMaskKind mask_kind;
} Finding;

typedef struct {
    GCancellable *cancellable;
    GAsyncQueue *finished; /* Finding */
} Reading;

static void clear_finding(gpointer data)
{
    Finding *finding = data;

    g_clear_pointer(&finding->frame, vs_frame_free);
    g_clear_error(&finding->image_error);
    g_clear_error(&finding->mask_error);
    g_clear_pointer(&finding->tallies, g_array_unref);
}

static gboolean read_image(Finding *finding)
{
    VsFrame *frame = finding->frame;
    g_autoptr(VsImage) image = vs_image_read(frame->image_path, &finding->image_error);

    if (!image)
        return FALSE;
    frame->size = (VsSize){image->width, image->height};
    frame->blank = vs_image_is_blank(image);
    frame->left_out = frame->blank ? VS_LEFT_OUT_BLANK : VS_LEFT_OUT_NOT;
    frame->view = vs_field_of_view(image);
    return TRUE;
}

static void read_mask(Finding *finding)
{
    VsMaskFormat format;
    g_autoptr(VsMask) mask = vs_frame_read_mask(finding->frame, &format, &finding->mask_error);

    if (!mask)
        return;
    finding->tallies = vs_mask_tally(mask, &format, &finding->mask_error);
    finding->mask_kind = format.kind;
}

static void read_frame(gpointer item, gpointer data)
{
    const Reading *reading = data;
    Finding *finding = item;

    if (!g_cancellable_is_cancelled(reading->cancellable) && read_image(finding) &&
        finding->frame->mask_path)
        read_mask(finding);
    g_async_queue_push(reading->finished, finding);
}

static gboolean read_frames(GArray *findings, const VsScanMonitor *monitor, GError **error)
{
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Reading reading = {monitor->cancellable, finished};
    GThreadPool *pool =
        g_thread_pool_new(read_frame, &reading, (int)g_get_num_processors(), FALSE, NULL);
    gint64 reported = g_get_monotonic_time();

    for (guint i = 0; i < findings->len; i++)
        g_thread_pool_push(pool, &g_array_index(findings, Finding, i), NULL);
    for (guint done = 1; done <= findings->len; done++) {
        g_async_queue_pop(finished);
        if (monitor->progress &&
            (done == findings->len || g_get_monotonic_time() - reported >= PROGRESS_INTERVAL)) {
            monitor->progress(done, findings->len, monitor->data);
            reported = g_get_monotonic_time();
        }
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    return !g_cancellable_set_error_if_cancelled(monitor->cancellable, error);
}

/* A lack of memory is no fault of the file's, so it ends the scan. */
static gboolean report(VsDataset *dataset, VsProblemKind kind, const char *path, GError **cause,
                       GError **error)
{
    if (g_error_matches(*cause, VS_ERROR, VS_ERROR_NO_MEMORY)) {
        g_propagate_error(error, g_steal_pointer(cause));
        return FALSE;
    }
    vs_dataset_add_problem(dataset, kind, path, g_strdup(vs_file_cause(path, *cause)));
    return TRUE;
}

static gboolean take_finding(VsDataset *dataset, Finding *finding, GError **error)
{
    VsFrame *frame = finding->frame;

    if (finding->image_error)
        return report(dataset, VS_PROBLEM_UNREADABLE, frame->image_path, &finding->image_error,
                      error);
    if (finding->mask_error) {
        if (!report(dataset, VS_PROBLEM_BAD_MASK, frame->mask_path, &finding->mask_error, error))
            return FALSE;
        g_clear_pointer(&frame->mask_path, g_free);
    }
    if (frame->blank)
        vs_dataset_add_problem(dataset, VS_PROBLEM_BLANK, frame->image_path,
                               g_strdup(_("The frame is blank")));
    if (finding->tallies) {
        vs_classes_count(dataset, finding->tallies, finding->mask_kind, frame->blank);
        dataset->masks++;
    }
    g_ptr_array_add(dataset->frames, g_steal_pointer(&finding->frame));
    return TRUE;
}

/* In `folder`, or beside it if that is a folder of images or masks. */
static char *find_file(const char *folder, const char *name)
{
    g_autofree char *inside = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(folder);

    if (g_file_test(inside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&inside);
    return vs_folder_content(vs_path_name(folder)) == VS_CONTENT_UNKNOWN ? NULL
                                                                         : find_file(parent, name);
}

static void describe(VsDataset *dataset)
{
    g_autofree char *simulation = find_file(dataset->folder, "simulation.json");

    dataset->simulated = simulation != NULL;
    if (dataset->masks == 0)
        return;

    g_autofree char *names = find_file(dataset->mask_folder, "classes.json");

    if (!names)
        names = find_file(dataset->folder, "classes.json");
    vs_classes_describe(dataset, names);
}

static int compare_problems(gconstpointer first, gconstpointer second)
{
    return strverscmp(((const VsProblem *)first)->path, ((const VsProblem *)second)->path);
}

static VsDataset *need_frames(VsDataset *dataset, GError **error)
{
    g_autoptr(VsDataset) owned = dataset;

    g_ptr_array_sort_values(dataset->problems, compare_problems);
    if (dataset->frames->len > 0)
        return g_steal_pointer(&owned);

    const VsProblem *first = dataset->problems->len ? dataset->problems->pdata[0] : NULL;

    if (!first)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("“%s” holds no PNG or JPEG frame"),
                vs_file_label(dataset->folder));
    else if (g_str_equal(first->path, dataset->folder))
        vs_fail(error, VS_ERROR_BAD_INPUT, "%s: %s", vs_file_label(first->path), first->cause);
    else
        vs_fail(error, VS_ERROR_BAD_INPUT, _("“%s” holds no frame that can be used. %s: %s"),
                vs_file_label(dataset->folder), vs_file_label(first->path), first->cause);
    return NULL;
}

static gboolean check_named_masks(const VsDataset *dataset, GError **error)
{
    for (guint i = 0; dataset->masks == 0 && i < dataset->problems->len; i++) {
        const VsProblem *problem = dataset->problems->pdata[i];

        if (problem->kind == VS_PROBLEM_BAD_MASK)
            return vs_fail(
                error, VS_ERROR_BAD_INPUT, _("“%s” holds no mask that can be used. %s: %s"),
                vs_file_label(dataset->mask_folder), vs_file_label(problem->path), problem->cause);
    }
    return TRUE;
}

VsDataset *vs_dataset_scan(const char *path, const char *mask_folder, const VsScanMonitor *monitor,
                           GError **error)
{
    VsScanMonitor own = monitor ? *monitor : (VsScanMonitor){0};
    g_autoptr(VsDataset) dataset = vs_layout_read(path, TRUE, mask_folder, own.cancellable, error);

    if (!dataset)
        return NULL;

    gsize count;
    g_autofree gpointer *frames = g_ptr_array_steal(dataset->frames, &count);
    g_autoptr(GArray) findings = g_array_sized_new(FALSE, FALSE, sizeof(Finding), count);

    g_array_set_clear_func(findings, clear_finding);
    for (gsize i = 0; i < count; i++)
        g_array_append_vals(findings, &(Finding){.frame = frames[i]}, 1);
    if (!read_frames(findings, &own, error))
        return NULL;
    for (gsize i = 0; i < count; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);

        dataset->color_masks |= finding->tallies && finding->mask_kind == VS_MASK_COLOR;
    }
    for (gsize i = 0; i < count; i++)
        if (!take_finding(dataset, &g_array_index(findings, Finding, i), error))
            return NULL;
    if (mask_folder && dataset->frames->len > 0 && !check_named_masks(dataset, error))
        return NULL;
    vs_dataset_share_views(dataset);
    describe(dataset);
    return need_frames(g_steal_pointer(&dataset), error);
}

VsDataset *vs_dataset_list(const char *path, GError **error)
{
    VsDataset *dataset = vs_layout_read(path, FALSE, NULL, NULL, error);

    return dataset ? need_frames(dataset, error) : NULL;
}
