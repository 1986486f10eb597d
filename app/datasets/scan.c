#include "app/datasets/scan.h"

#include "app/datasets/class-files.h"
#include "app/datasets/classes.h"
#include "app/datasets/health.h"
#include "app/datasets/layout.h"
#include "app/datasets/names.h"
#include "app/datasets/parallel.h"
#include "app/datasets/video-view.h"
#include "app/video/frame-text.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/field-of-view.h"
#include "engine/media/float-map.h"
#include "engine/media/image-file.h"
#include "engine/media/out-of-body.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>

/* What reading one frame's files gave. */
typedef struct {
    VsFrame *frame;
    GError *image_error, *mask_error, *depth_error;
    GArray *tallies;
    VsMaskKind mask_kind;
} Finding;

static void clear_finding(gpointer data)
{
    Finding *finding = data;

    g_clear_pointer(&finding->frame, vs_frame_free);
    g_clear_error(&finding->image_error);
    g_clear_error(&finding->mask_error);
    g_clear_error(&finding->depth_error);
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
    frame->out_of_body = vs_image_is_out_of_body(image);
    frame->fingerprint = vs_image_fingerprint(image);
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

static void read_depth(Finding *finding)
{
    const char *path = finding->frame->depth_path, *extension;
    g_autoptr(GBytes) floats = NULL;
    g_auto(VsRaster) raster = {0};

    if (vs_float_map_read_bare(path, &floats, &extension, &finding->depth_error) && !floats)
        vs_raster_read(path, (VsRasterRequest){.exact = TRUE}, &raster, &finding->depth_error);
}

static void read_frame(guint index, gpointer findings)
{
    Finding *finding = &g_array_index((GArray *)findings, Finding, index);

    if (!read_image(finding))
        return;
    if (finding->frame->mask_path)
        read_mask(finding);
    if (finding->frame->depth_path)
        read_depth(finding);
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

static void count_mask(const VsSurvey *survey, Finding *finding)
{
    if (survey->complete && finding->mask_kind == VS_MASK_COLOR)
        vs_fail(&finding->mask_error, VS_ERROR_BAD_INPUT,
                _("It is in colour, but this dataset’s masks are grey"));
    else if (vs_classes_count(survey->dataset, finding->tallies, finding->mask_kind,
                              finding->frame->blank, &finding->mask_error))
        survey->dataset->masks++;
}

static gboolean take_finding(const VsSurvey *survey, Finding *finding, GError **error)
{
    VsDataset *dataset = survey->dataset;
    VsFrame *frame = finding->frame;

    if (finding->image_error)
        return report(dataset, VS_PROBLEM_UNREADABLE, frame->image_path, &finding->image_error,
                      error);
    if (dataset->mask_folder && !frame->mask_path &&
        !g_hash_table_contains(survey->unlabelled, frame))
        vs_dataset_add_problem(dataset, VS_PROBLEM_MISSING_MASK, frame->image_path,
                               g_strdup(_("No mask has this frame’s name")));
    if (finding->tallies)
        count_mask(survey, finding);
    if (finding->mask_error) {
        if (!report(dataset, VS_PROBLEM_BAD_MASK, frame->mask_path, &finding->mask_error, error))
            return FALSE;
        g_clear_pointer(&frame->mask_path, g_free);
        g_clear_pointer(&frame->label, g_free);
        g_clear_pointer(&finding->tallies, g_array_unref);
    }
    if (finding->depth_error) {
        if (!report(dataset, VS_PROBLEM_BAD_GEOMETRY, frame->depth_path, &finding->depth_error,
                    error))
            return FALSE;
        g_clear_pointer(&frame->depth_path, g_free);
    }
    if (frame->blank)
        vs_dataset_add_problem(dataset, VS_PROBLEM_BLANK, frame->image_path,
                               g_strdup(_("The frame is blank")));
    g_ptr_array_add(dataset->frames, g_steal_pointer(&finding->frame));
    return TRUE;
}

/* How many of the values that were `seen` are in `list`. */
static guint count_listed(const GPtrArray *list, GHashTable *seen)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < list->len; i++) {
        gpointer value = GUINT_TO_POINTER(((const VsClass *)list->pdata[i])->value);

        if (g_hash_table_contains(seen, value))
            g_hash_table_add(found, value);
    }
    return g_hash_table_size(found);
}

/* Keeps the layout's list of values that fits the masks best, and what they use of the other. */
static void choose_list(VsSurvey *survey, GHashTable *seen)
{
    GPtrArray *first = survey->declared, *second = survey->alternative;
    gboolean swap = count_listed(second, seen) > count_listed(first, seen);

    for (guint i = 0; swap && i < second->len; i++) {
        gpointer class = first->pdata[i];

        first->pdata[i] = second->pdata[i];
        second->pdata[i] = class;
    }
    for (guint i = second->len; i-- > 0;)
        if (g_hash_table_contains(seen, GUINT_TO_POINTER(((VsClass *)second->pdata[i])->value)))
            g_ptr_array_insert(first, (int)survey->from_layout++,
                               g_ptr_array_steal_index(second, i));
}

/* If its classes do not fit the masks, the folder only looks like the known dataset, and the names
 * would be false. */
static void check_known_classes(VsSurvey *survey, const GArray *findings)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint colored = 0, masks = 0;

    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        VsSize size = finding->frame->size;

        masks += finding->tallies != NULL;
        colored += finding->tallies && finding->mask_kind == VS_MASK_COLOR;
        for (guint j = 0; finding->tallies && j < finding->tallies->len; j++) {
            const VsTally *tally = &g_array_index(finding->tallies, VsTally, j);

            if (tally->value && (int)tally->pixels > size.width * size.height / 100)
                g_hash_table_add(seen, GUINT_TO_POINTER(tally->value));
        }
    }
    choose_list(survey, seen);
    if (colored * 2 <= masks && count_listed(survey->declared, seen) * 2 >= g_hash_table_size(seen))
        return;
    g_ptr_array_remove_range(survey->declared, 0, survey->from_layout);
    g_clear_pointer(&survey->dataset->known, g_free);
    survey->complete = FALSE;
    vs_survey_note(survey, _("Its masks have other values than that dataset’s, so its class names "
                             "are not used"));
}

static gboolean take_findings(VsSurvey *survey, GArray *findings, GError **error)
{
    VsDataset *dataset = survey->dataset;
    g_autoptr(GPtrArray) tallies = g_ptr_array_new();

    for (guint i = 0; !survey->complete && i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);

        dataset->color_masks |= finding->tallies && finding->mask_kind == VS_MASK_COLOR;
    }
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = &g_array_index(findings, Finding, i);

        if (!take_finding(survey, finding, error))
            return FALSE;
        if (!finding->frame)
            g_ptr_array_add(tallies, finding->tallies);
    }
    vs_health_find_duplicates(dataset);
    vs_health_find_out_of_body(survey, tallies);
    if (dataset->masks > 0) {
        vs_classes_describe(dataset, survey->declared, survey->complete);
        vs_health_find_strays(survey, tallies);
        vs_health_find_swapped_palettes(dataset, tallies);
    }
    return TRUE;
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
        vs_fail(error, VS_ERROR_BAD_INPUT, _("“%s” holds no PNG, JPEG or TIFF frame"),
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

VsDataset *vs_dataset_scan_as(const char *path, const VsScanOptions *options,
                              const VsScanMonitor *monitor, GError **error)
{
    VsScanMonitor own = monitor ? *monitor : (VsScanMonitor){0};
    g_auto(VsSurvey) survey;

    vs_survey_init(&survey, options, own.cancellable);
    if (!vs_layout_read(&survey, path, &own, error))
        return NULL;

    VsDataset *dataset = survey.dataset;
    g_autofree char *simulation = vs_folder_find_file(dataset->folder, "simulation.json");
    gsize count;
    g_autofree gpointer *frames = g_ptr_array_steal(dataset->frames, &count);
    g_autoptr(GArray) findings = g_array_sized_new(FALSE, FALSE, sizeof(Finding), count);

    dataset->simulated = simulation != NULL;
    survey.synthetic |= dataset->simulated;
    g_array_set_clear_func(findings, clear_finding);
    for (gsize i = 0; i < count; i++)
        g_array_append_vals(findings, &(Finding){.frame = frames[i]}, 1);
    if (!vs_parallel_for(findings->len, read_frame, findings, &own, error))
        return NULL;
    if (survey.complete)
        check_known_classes(&survey, findings);
    if (!take_findings(&survey, findings, error) ||
        (options->masks && dataset->frames->len > 0 && !check_named_masks(dataset, error)))
        return NULL;
    vs_dataset_share_views(dataset);
    if (!survey.synthetic)
        vs_frames_avoid_text(dataset->frames, own.cancellable);
    if (g_cancellable_set_error_if_cancelled(own.cancellable, error))
        return NULL;
    return need_frames(g_steal_pointer(&survey.dataset), error);
}

VsDataset *vs_dataset_scan(const char *path, const char *mask_folder, const VsScanMonitor *monitor,
                           GError **error)
{
    return vs_dataset_scan_as(path, &(VsScanOptions){.masks = mask_folder}, monitor, error);
}

VsDataset *vs_dataset_list(const char *path, GError **error)
{
    g_auto(VsSurvey) survey;

    vs_survey_init(&survey, &(VsScanOptions){0}, NULL);
    return vs_layout_read(&survey, path, NULL, error)
               ? need_frames(g_steal_pointer(&survey.dataset), error)
               : NULL;
}
