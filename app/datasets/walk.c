#include "app/datasets/walk.h"

#include "app/datasets/names.h"
#include "app/datasets/paths.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <dirent.h>
#include <errno.h>
#include <glib/gi18n-lib.h>

/* What the pictures in a folder are. Strays lie beside a pair of images/ and masks/. */
typedef enum { FRAMES, MASKS, STRAYS } Role;

typedef struct {
    GPtrArray *folders, *pictures, *other_media;
} Listing;

static void clear_listing(Listing *listing)
{
    g_ptr_array_unref(listing->folders);
    g_ptr_array_unref(listing->pictures);
    g_ptr_array_unref(listing->other_media);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, clear_listing)

static gboolean list_folder(const char *folder, Listing *listing, GError **error)
{
    g_autofree struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);

    if (count < 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT, "%s", g_strerror(errno));
        vs_file_blame(folder, error);
    }
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);

        if (vs_name_is_litter(entry->d_name))
            continue;
        if (entry->d_type != DT_REG && g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(listing->folders, g_steal_pointer(&path));
        else if (vs_name_is_picture(entry->d_name) || vs_image_recognize(path))
            g_ptr_array_add(listing->pictures, g_steal_pointer(&path));
        else if (vs_name_is_other_media(entry->d_name))
            g_ptr_array_add(listing->other_media, g_steal_pointer(&path));
    }
    return count >= 0;
}

static gboolean has_folder_of(const Listing *listing, VsContent content)
{
    for (guint i = 0; i < listing->folders->len; i++)
        if (vs_folder_content(vs_path_name(listing->folders->pdata[i])) == content)
            return TRUE;
    return FALSE;
}

static VsContent picture_content(const char *path)
{
    g_autofree char *stem = vs_path_stem(path);

    return vs_stem_content(stem);
}

static void leave_out(const VsWalk *walk, const char *path, const char *cause)
{
    vs_dataset_add_problem(walk->dataset, VS_PROBLEM_UNSUPPORTED, path, g_strdup(cause));
}

static void take_pictures(const VsWalk *walk, const Listing *listing, Role role)
{
    /* Names set pictures apart only from others that lack such a name. */
    gboolean has_plain_names = FALSE;

    for (guint i = 0; !has_plain_names && i < listing->pictures->len; i++)
        has_plain_names = picture_content(listing->pictures->pdata[i]) == VS_CONTENT_UNKNOWN;
    for (guint i = 0; i < listing->pictures->len; i++) {
        const char *path = listing->pictures->pdata[i];
        VsContent content = has_plain_names ? picture_content(path) : VS_CONTENT_UNKNOWN;

        if (role == MASKS)
            g_ptr_array_add(walk->masks, g_strdup(path));
        else if (role == STRAYS)
            leave_out(walk, path, _("It lies outside the folders of images and masks"));
        else if (content == VS_CONTENT_GEOMETRY)
            leave_out(walk, path, _("By its name it holds depth or geometry, and is no frame"));
        else
            g_ptr_array_add(content == VS_CONTENT_MASKS ? walk->sidecars : walk->frames,
                            g_strdup(path));
    }
    for (guint i = 0; i < listing->other_media->len; i++)
        leave_out(walk, listing->other_media->pdata[i], _("Only PNG and JPEG pictures are read"));
}

static gboolean enter(const VsWalk *walk, GHashTable *entered, const char *folder, Role role,
                      GError **error);

static void enter_child(const VsWalk *walk, GHashTable *entered, const char *folder, Role role)
{
    g_autofree char *store = g_build_filename(folder, "project.db", NULL);
    g_autoptr(GError) error = NULL;

    if (!g_file_test(store, G_FILE_TEST_EXISTS) && !enter(walk, entered, folder, role, &error))
        vs_dataset_add_problem(walk->dataset, VS_PROBLEM_UNREADABLE, folder,
                               g_strdup(vs_file_cause(folder, error)));
}

static gboolean enter(const VsWalk *walk, GHashTable *entered, const char *folder, Role role,
                      GError **error)
{
    g_auto(Listing) listing = {g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free),
                               g_ptr_array_new_with_free_func(g_free)};

    /* Links may lead to a folder twice, or in a circle. */
    if (g_cancellable_is_cancelled(walk->cancellable) ||
        !g_hash_table_add(entered, vs_path_real(folder)))
        return TRUE;
    if (!list_folder(folder, &listing, error))
        return FALSE;

    gboolean paired =
        has_folder_of(&listing, VS_CONTENT_FRAMES) && has_folder_of(&listing, VS_CONTENT_MASKS);
    Role others = role == FRAMES && paired ? STRAYS : role;

    take_pictures(walk, &listing, others);
    for (guint i = 0; i < listing.folders->len; i++) {
        const char *child = listing.folders->pdata[i];
        VsContent content = vs_folder_content(vs_path_name(child));

        if (content == VS_CONTENT_UNKNOWN)
            enter_child(walk, entered, child, others);
        else if (content == VS_CONTENT_MASKS)
            enter_child(walk, entered, child, MASKS);
        else if (content == VS_CONTENT_FRAMES && role != MASKS)
            enter_child(walk, entered, child, FRAMES);
    }
    return TRUE;
}

gboolean vs_walk(const VsWalk *walk, const char *folder, GError **error)
{
    g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    if (walk->avoid)
        g_hash_table_add(entered, g_strdup(walk->avoid));
    return enter(walk, entered, folder, walk->frames ? FRAMES : MASKS, error) &&
           !g_cancellable_set_error_if_cancelled(walk->cancellable, error);
}
