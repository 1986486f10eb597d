#include "app/datasets/mask-places.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "app/datasets/walk.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <fnmatch.h>
#include <glib/gi18n-lib.h>

/* For fnmatch(), or NULL if a folder is named. Only '*' is special. */
static char *pattern_of(const char *masks)
{
    if (!masks || g_file_test(masks, G_FILE_TEST_IS_DIR) ||
        (!strchr(masks, '*') && !g_file_test(masks, G_FILE_TEST_EXISTS)))
        return NULL;

    g_autofree char *absolute = vs_path_absolute(masks);
    GString *pattern = g_string_new(NULL);

    for (const char *next = absolute; *next; next++)
        g_string_append_c(g_string_append(pattern, strchr("[?\\", *next) ? "\\" : ""), *next);
    return g_string_free_and_steal(pattern);
}

static gboolean fits(const char *pattern, const char *path)
{
    return fnmatch(pattern, path, FNM_PATHNAME | FNM_LEADING_DIR | FNM_CASEFOLD) == 0;
}

static char *folder_of(const char *masks, gboolean is_pattern)
{
    char *path = vs_path_absolute(masks);

    if (is_pattern) {
        path[strcspn(path, "*")] = '\0';

        char *slash = strrchr(path, '/');

        slash[slash == path] = '\0';
    }
    return path;
}

gboolean vs_list_frames_folder(VsSurvey *survey, const char *path, GError **error)
{
    VsDataset *dataset = survey->dataset;
    const char *masks = survey->options.masks;

    if (!*path || (masks && !*masks))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The name of a folder is empty"));

    g_autofree char *pattern = pattern_of(masks);
    g_autofree char *avoid = masks && !pattern ? vs_path_real(masks) : NULL;
    g_autofree char *real = vs_path_real(path);

    if (g_strcmp0(avoid, real) == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("“%s” is named for both frames and masks. Name no mask folder, and masks "
                         "such as frame_mask.png are found"),
                       vs_file_label(real));
    dataset->folder = vs_path_absolute(path);
    dataset->mask_folder = masks ? folder_of(masks, pattern != NULL) : NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        vs_survey_add_picture(survey, dataset->folder, VS_ROLE_FRAME);
    else if (!vs_walk(survey, dataset->folder, VS_ROLE_FRAME, avoid, error))
        return FALSE;
    for (guint i = 0; pattern && i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];

        if (fits(pattern, picture->path))
            picture->role = VS_ROLE_MASK;
    }
    return TRUE;
}

gboolean vs_list_named_masks(VsSurvey *survey, GError **error)
{
    g_autofree char *pattern = pattern_of(survey->options.masks);
    g_autofree char *avoid = pattern ? NULL : vs_path_real(survey->dataset->folder);
    guint earlier = survey->pictures->len, litter = survey->litter, kept = 0;

    g_ptr_array_set_size(survey->documents, 0);
    if (pattern && !strchr(pattern, '*') && vs_name_is_document(pattern))
        g_ptr_array_add(survey->documents, vs_path_absolute(survey->options.masks));
    else if (!vs_walk(survey, survey->dataset->mask_folder, VS_ROLE_MASK, avoid, error))
        return FALSE;
    survey->litter = litter;
    for (guint i = 0; i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];

        if (i >= earlier && pattern)
            picture->role = fits(pattern, picture->path) ? VS_ROLE_MASK : VS_ROLE_OTHER;
        else if (i < earlier && picture->role == VS_ROLE_MASK)
            picture->role = VS_ROLE_OTHER;
    }
    for (guint i = 0; i < survey->documents->len; i++) {
        gpointer path = survey->documents->pdata[i];

        if (!pattern || fits(pattern, path)) {
            survey->documents->pdata[i] = survey->documents->pdata[kept];
            survey->documents->pdata[kept++] = path;
        }
    }
    g_ptr_array_set_size(survey->documents, (int)kept);
    return TRUE;
}

static GPtrArray *sorted_names(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!vs_name_is_litter(name))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort_values(names, (GCompareFunc)strverscmp);
    return names;
}

static void list_json(VsSurvey *survey, const char *folder)
{
    g_autoptr(GPtrArray) names = sorted_names(folder);

    for (guint i = 0; i < names->len; i++)
        if (vs_name_has_extension(names->pdata[i], "json"))
            g_ptr_array_add(survey->documents, g_build_filename(folder, names->pdata[i], NULL));
}

gboolean vs_list_beside(VsSurvey *survey, GError **error)
{
    const char *folder = survey->dataset->folder;
    g_autofree char *parent = g_path_get_dirname(folder);
    gboolean is_top = vs_folder_content(vs_path_name(folder)) == VS_CONTENT_FRAMES;

    if (!is_top && vs_folder_content(vs_path_name(parent)) != VS_CONTENT_FRAMES)
        return TRUE;

    g_autofree char *above = is_top ? g_strdup(parent) : g_path_get_dirname(parent);
    g_autoptr(GPtrArray) names = sorted_names(above);
    g_autoptr(GPtrArray) inside = vs_survey_paths(survey, VS_ROLE_MASK);
    gboolean wants_labels = inside->len == 0 && !survey->options.masks;

    if (wants_labels)
        list_json(survey, above);
    for (guint i = 0; i < names->len; i++) {
        VsContent content = vs_folder_content(names->pdata[i]);
        g_autofree char *sibling = g_build_filename(above, names->pdata[i], NULL);
        g_autofree char *path =
            g_build_filename(sibling, is_top ? NULL : vs_path_name(folder), NULL);
        gboolean has_labels = content == VS_CONTENT_MASKS && wants_labels;

        if (has_labels && !is_top)
            list_json(survey, sibling);
        if ((has_labels || content == VS_CONTENT_DEPTH) && g_file_test(path, G_FILE_TEST_IS_DIR) &&
            !vs_walk(survey, path, has_labels ? VS_ROLE_MASK : VS_ROLE_DEPTH, NULL, error))
            return FALSE;
    }
    return TRUE;
}
