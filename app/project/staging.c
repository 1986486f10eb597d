#include "app/project/staging.h"

#include "app/datasets/paths.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUFFIX ".incomplete"

struct VsStaging {
    char *target;
    char *folder;
    gboolean inside; /* the target was there already, and holds the folder */
    gboolean owned;
    int descriptor;
};

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

GStrv vs_folder_names(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new();
    const char *name = NULL;

    while (entries && (name = g_dir_read_name(entries)))
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

char *vs_path_stamp(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return g_strdup("");
    return g_strdup_printf("%ju %jd %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                           (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static gboolean check_unused(const char *target, GError **error)
{
    g_auto(GStrv) names = vs_folder_names(target);

    if (g_file_test(target, G_FILE_TEST_EXISTS) && !g_file_test(target, G_FILE_TEST_IS_DIR))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is a file; name a new or empty folder"),
                       vs_file_label(target));
    for (char **name = names; *name; name++)
        if (!g_str_equal(*name, SUFFIX))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s already holds files, and they are never overwritten; name a new "
                             "or empty folder"),
                           vs_file_label(target));
    return TRUE;
}

static gboolean claim(VsStaging *staging, GError **error)
{
    if (!vs_file_make_folder(staging->folder, error))
        return FALSE;
    staging->descriptor = open(staging->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (staging->descriptor < 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("Cannot open %s: %s"),
                       vs_file_label(staging->folder), g_strerror(errno));
    if (flock(staging->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is being written by another job"),
                       vs_file_label(staging->target));
    staging->owned = TRUE;

    g_auto(GStrv) leftovers = vs_folder_names(staging->folder);
    for (char **name = leftovers; *name; name++) {
        g_autofree char *path = g_build_filename(staging->folder, *name, NULL);
        if (!vs_file_remove(path, error))
            return FALSE;
    }
    return TRUE;
}

VsStaging *vs_staging_new(const char *path, GError **error)
{
    g_autofree char *target = vs_path_real(path);
    g_autoptr(VsStaging) staging = g_new0(VsStaging, 1);
    g_autofree char *parent = g_path_get_dirname(target);
    g_autofree char *name = g_path_get_basename(target);

    staging->descriptor = -1;
    staging->target = g_strdup(target);
    staging->inside = g_file_test(target, G_FILE_TEST_IS_DIR);
    staging->folder = staging->inside ? g_build_filename(target, SUFFIX, NULL)
                                      : g_strconcat(parent, "/.", name, SUFFIX, NULL);
    if (!check_unused(target, error) || !claim(staging, error))
        return NULL;
    return g_steal_pointer(&staging);
}

void vs_staging_free(VsStaging *staging)
{
    if (staging->owned)
        vs_file_remove(staging->folder, NULL);
    if (staging->descriptor >= 0)
        close(staging->descriptor);
    g_free(staging->target);
    g_free(staging->folder);
    g_free(staging);
}

const char *vs_staging_folder(const VsStaging *staging)
{
    return staging->folder;
}

static gboolean move(const char *name, const char *from_folder, const char *to_folder,
                     GError **error)
{
    g_autofree char *from = g_build_filename(from_folder, name, NULL);
    g_autofree char *to = g_build_filename(to_folder, name, NULL);

    return vs_file_rename(from, to, error);
}

gboolean vs_staging_publish(VsStaging *staging, const char *last, GError **error)
{
    if (!check_unused(staging->target, error))
        return FALSE;
    if (!staging->inside) {
        staging->owned = !vs_file_rename(staging->folder, staging->target, error);
        return !staging->owned;
    }

    g_auto(GStrv) names = vs_folder_names(staging->folder);
    gboolean done = TRUE;

    for (char **name = names; done && *name; name++)
        done = g_str_equal(*name, last) || move(*name, staging->folder, staging->target, error);
    if (done && move(last, staging->folder, staging->target, error))
        return TRUE;
    for (char **name = names; *name; name++)
        move(*name, staging->target, staging->folder, NULL);
    return FALSE;
}
