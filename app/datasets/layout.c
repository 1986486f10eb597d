#include "app/datasets/layout.h"

#include "app/datasets/class-files.h"
#include "app/datasets/coco.h"
#include "app/datasets/frames.h"
#include "app/datasets/geometry.h"
#include "app/datasets/known-labels.h"
#include "app/datasets/labelme.h"
#include "app/datasets/look.h"
#include "app/datasets/manifest-in.h"
#include "app/datasets/mask-places.h"
#include "app/datasets/mask-sets.h"
#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

/* Masks of class numbers are exact, so they come before shapes. Masks in colour come after. */
static gboolean find_labels(VsSurvey *survey, GError **error)
{
    gboolean may_have_shapes = FALSE;

    for (guint i = 0; i < survey->documents->len; i++)
        may_have_shapes |= vs_name_has_extension(survey->documents->pdata[i], "json");
    if (!vs_take_masks(survey, !may_have_shapes, error))
        return FALSE;
    if (!may_have_shapes || survey->masks_taken)
        return TRUE;
    if (!vs_take_labelme(survey, error) ||
        (!vs_survey_has_labels(survey) && !vs_take_coco(survey, error)))
        return FALSE;
    if (!vs_survey_has_labels(survey))
        return vs_take_masks(survey, TRUE, error);

    g_autoptr(GPtrArray) masks = vs_survey_paths(survey, VS_ROLE_MASK);

    if (masks->len > 0)
        vs_survey_note(survey, _("The shapes are the labels, and pictures such as “%s” are not"),
                       vs_path_name(masks->pdata[0]));
    return TRUE;
}

/* The frames' own folder if that holds the masks, or else the nearest that does. */
static char *find_mask_folder(const VsDataset *dataset)
{
    char *folder = NULL;

    for (guint i = 0; i < dataset->frames->len; i++) {
        const char *mask = ((const VsFrame *)dataset->frames->pdata[i])->mask_path;

        if (mask && !folder)
            folder = vs_path_is_within(mask, dataset->folder) ? g_strdup(dataset->folder)
                                                              : g_path_get_dirname(mask);
        if (mask)
            vs_path_widen(folder, mask);
    }
    return folder;
}

static gboolean settle_mask_folder(VsSurvey *survey, GError **error)
{
    VsDataset *dataset = survey->dataset;
    g_autofree char *found = find_mask_folder(dataset);

    if (!survey->options.masks) {
        g_set_str(&dataset->mask_folder, found);
        if (found && g_str_equal(dataset->layout, "images"))
            g_set_str(&dataset->layout, "images+masks");
        return TRUE;
    }
    g_set_str(&dataset->layout, "mask-folder");
    for (guint i = 0; i < dataset->frames->len; i++) {
        const char *mask = ((const VsFrame *)dataset->frames->pdata[i])->mask_path;

        if (mask && vs_path_is_within(mask, dataset->mask_folder))
            return TRUE;
    }
    return dataset->frames->len == 0 ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("No mask in “%s” fits a frame in “%s”: a mask has its frame’s name or number"),
                   vs_file_label(survey->options.masks), vs_file_label(dataset->folder));
}

static void take_known(VsSurvey *survey, const VsKnownLayout *known, const GPtrArray *rules)
{
    const char *id = vs_node_text(known->entry, "id"), *title = vs_node_text(known->entry, "title");

    if (vs_known_has_labels(known) && !vs_known_label(survey, known, rules))
        return;
    g_set_str(&survey->dataset->layout, id);
    g_set_str(&survey->dataset->known, title ? id : NULL);
    survey->synthetic |= vs_node_flag(known->entry, "synthetic");
    vs_geometry_from_layout(survey, rules);
}

/* Rules of other layouts than `known` only lent their groups. */
static void keep_rules_of(const VsKnownLayout *known, GPtrArray *rules)
{
    for (guint i = 0; i < rules->len; i++)
        if (rules->pdata[i] && ((const VsKnownRule *)rules->pdata[i])->layout != known)
            rules->pdata[i] = NULL;
}

static void add_notes(VsSurvey *survey)
{
    const VsDataset *dataset = survey->dataset;

    for (guint i = 0; dataset->depth_unit_mm == 0 && i < dataset->frames->len; i++) {
        if (((const VsFrame *)dataset->frames->pdata[i])->depth_path) {
            vs_survey_note(survey, _("The unit of its depth maps is not known. Give it as "
                                     "“depth_unit_mm” in a camera.json"));
            break;
        }
    }
    if (survey->litter > 0)
        vs_survey_note(survey,
                       g_dngettext(GETTEXT_PACKAGE, "%u hidden or system file is passed over",
                                   "%u hidden or system files are passed over", survey->litter),
                       survey->litter);
}

static gboolean complete_frames(VsSurvey *survey, const VsKnownLayout *known, GPtrArray *rules,
                                const VsManifestIn *manifest, GError **error)
{
    gboolean named = survey->options.masks != NULL;
    gboolean single = g_file_test(survey->dataset->folder, G_FILE_TEST_IS_REGULAR);
    gboolean searches = named || !(single || (known && vs_known_has_labels(known)));

    if ((!single && !vs_list_beside(survey, error)) ||
        (named && !vs_list_named_masks(survey, error)))
        return FALSE;
    /* An export's own masks need no search, but ones that were added to it do. */
    if (manifest && !named)
        g_ptr_array_set_size(survey->documents, 0);
    if (searches && !find_labels(survey, error))
        return FALSE;
    keep_rules_of(known, rules);
    if (known && !manifest)
        take_known(survey, known, rules);
    if (manifest && !named && !vs_manifest_in_label(manifest, survey, error))
        return FALSE;
    vs_geometry_from_files(survey);
    if (manifest)
        vs_manifest_in_describe(manifest, survey);
    if (!settle_mask_folder(survey, error))
        return FALSE;
    if (survey->dataset->mask_folder)
        vs_class_files_read(survey);
    add_notes(survey);
    return TRUE;
}

gboolean vs_layout_read(VsSurvey *survey, const char *path, const VsScanMonitor *monitor,
                        GError **error)
{
    survey->dataset->layout = g_strdup("images");
    if (!vs_list_frames_folder(survey, path, error))
        return FALSE;

    gboolean single = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    const VsKnownLayout *known = single ? NULL : vs_known_sort(survey);
    g_autoptr(VsManifestIn) manifest = single ? NULL : vs_manifest_in_open(survey);

    if (!vs_look_for_masks(survey, error))
        return FALSE;

    g_autoptr(GPtrArray) rules = vs_take_frames(survey);

    if (monitor && monitor->listed)
        monitor->listed(survey->dataset, monitor->data);
    return !monitor || complete_frames(survey, known, rules, manifest, error);
}
