#include "app/datasets/walk.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gi18n-lib.h>

typedef struct {
    VsSurvey *survey;
    GHashTable *entered; /* real paths, since links may lead to a folder twice, or in a circle */
} Walk;

typedef struct {
    VsRole role;
    gboolean in_frames;
} Place;

static gboolean list_folder(VsSurvey *survey, const char *folder, GPtrArray *folders,
                            GPtrArray *pictures, GError **error)
{
    g_autofree struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);

    if (count < 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT, "%s", g_strerror(errno));
        vs_file_blame(folder, error);
    }
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        const char *name = entry->d_name;
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (vs_name_is_litter(name))
            survey->litter += !g_str_equal(name, ".") && !g_str_equal(name, "..");
        else if (entry->d_type != DT_REG && g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(folders, g_steal_pointer(&path));
        else if (vs_name_is_document(name))
            g_ptr_array_add(survey->documents, g_steal_pointer(&path));
        else if (vs_name_is_picture(name) || vs_image_recognize(path))
            g_ptr_array_add(pictures, g_steal_pointer(&path));
        else if (vs_name_is_other_media(name))
            vs_survey_add_picture(survey, path, VS_ROLE_FOREIGN);
    }
    return count >= 0;
}

static gboolean has_folder_of(const GPtrArray *folders, VsContent content)
{
    for (guint i = 0; i < folders->len; i++)
        if (vs_folder_content(vs_path_name(folders->pdata[i])) == content)
            return TRUE;
    return FALSE;
}

static VsContent picture_content(const char *path)
{
    g_autofree char *stem = vs_path_stem(path);

    return vs_stem_content(stem);
}

static VsRole role_of(VsContent content, VsRole otherwise)
{
    static const VsRole roles[] = {[VS_CONTENT_FRAMES] = VS_ROLE_FRAME,
                                   [VS_CONTENT_MASKS] = VS_ROLE_MASK,
                                   [VS_CONTENT_DEPTH] = VS_ROLE_DEPTH,
                                   [VS_CONTENT_GEOMETRY] = VS_ROLE_OTHER};

    return content == VS_CONTENT_UNKNOWN ? otherwise : roles[content];
}

/* Such as 7_normal beside 7_rgb. Without that frame, the word may as well be a diagnosis. */
static void pass_over_by_products(const VsSurvey *survey, guint first)
{
    g_autoptr(GHashTable) subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) suspects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    GHashTableIter iter;
    gpointer suspect, subject;

    for (guint i = first; i < survey->pictures->len; i++) {
        VsPicture *picture = survey->pictures->pdata[i];

        if (picture->role != VS_ROLE_FRAME)
            continue;

        g_autofree char *stem = vs_path_stem(picture->path);
        gboolean by_product;
        char *key = vs_stem_subject(stem, &by_product);

        if (by_product)
            g_hash_table_insert(suspects, picture, key);
        else
            g_hash_table_add(subjects, key);
    }
    g_hash_table_iter_init(&iter, suspects);
    while (g_hash_table_iter_next(&iter, &suspect, &subject))
        if (g_hash_table_contains(subjects, subject))
            ((VsPicture *)suspect)->role = VS_ROLE_OTHER;
}

static void take_pictures(VsSurvey *survey, const GPtrArray *pictures, Place place)
{
    /* Names set pictures apart only from others that lack such a name. */
    gboolean names_tell = FALSE;

    for (guint i = 0; place.role == VS_ROLE_FRAME && !names_tell && i < pictures->len; i++)
        names_tell = picture_content(pictures->pdata[i]) == VS_CONTENT_UNKNOWN;
    for (guint i = 0; i < pictures->len; i++) {
        const char *path = pictures->pdata[i];
        VsRole role = names_tell ? role_of(picture_content(path), place.role) : place.role;

        vs_survey_add_picture(survey, path, role)->in_frames = place.in_frames;
    }
    pass_over_by_products(survey, survey->pictures->len - pictures->len);
}

/* Such as masks_v2 or instances, which beside images/ and masks/ are more masks. */
static gboolean hints_at_masks(const char *name)
{
    g_auto(GStrv) words = vs_name_words(name);

    return vs_stem_content(name) == VS_CONTENT_MASKS || (words[0] && vs_word_merit(words[0]) > 0);
}

static Place place_of_child(const char *name, Place parent, gboolean paired)
{
    VsContent content = vs_folder_content(name);

    /* masks/rgb holds masks, but liver_segmentation/images, beside its masks, holds frames. */
    if (content == VS_CONTENT_FRAMES && !paired && parent.role != VS_ROLE_STRAY)
        return (Place){parent.role, TRUE};
    if (content == VS_CONTENT_UNKNOWN && paired && hints_at_masks(name))
        content = VS_CONTENT_MASKS;
    return (Place){role_of(content, parent.role), parent.in_frames || content == VS_CONTENT_FRAMES};
}

static gboolean enter(const Walk *walk, const char *folder, Place place, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func(g_free);

    if (g_cancellable_is_cancelled(walk->survey->quiet.cancellable) ||
        !g_hash_table_add(walk->entered, vs_path_real(folder)))
        return TRUE;
    if (!list_folder(walk->survey, folder, folders, pictures, error))
        return FALSE;

    gboolean paired =
        has_folder_of(folders, VS_CONTENT_FRAMES) && has_folder_of(folders, VS_CONTENT_MASKS);
    gboolean rendered =
        has_folder_of(folders, VS_CONTENT_FRAMES) && has_folder_of(folders, VS_CONTENT_DEPTH);

    if (paired)
        place.role = VS_ROLE_STRAY;
    take_pictures(walk->survey, pictures, place);
    for (guint i = 0; i < folders->len; i++) {
        const char *child = folders->pdata[i];
        g_autofree char *store = g_build_filename(child, "project.db", NULL);
        g_autoptr(GError) cause = NULL;

        if (rendered && g_ascii_strcasecmp(vs_path_name(child), "normal") == 0)
            continue;
        if (!g_file_test(store, G_FILE_TEST_EXISTS) &&
            !enter(walk, child, place_of_child(vs_path_name(child), place, paired), &cause))
            vs_survey_report(walk->survey, VS_PROBLEM_UNREADABLE, child, cause);
    }
    return TRUE;
}

gboolean vs_walk(VsSurvey *survey, const char *folder, VsRole role, const char *avoid,
                 GError **error)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (avoid)
        g_hash_table_add(entered, g_strdup(avoid));
    return enter(&(Walk){survey, entered}, folder, (Place){role, FALSE}, error) &&
           !g_cancellable_set_error_if_cancelled(survey->quiet.cancellable, error);
}
