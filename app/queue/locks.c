#include "app/queue/locks.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>

#define LOCK_FILE "lock"

char *vs_queue_folder(const char *project_folder)
{
    return g_build_filename(project_folder, "queue", NULL);
}

int vs_queue_lock(const char *project_folder, gint64 which, GCancellable *cancellable,
                  GError **error)
{
    g_autofree char *folder = vs_queue_folder(project_folder);

    return vs_lock_in(folder, which, cancellable, error);
}

int vs_lock_in(const char *folder, gint64 which, GCancellable *cancellable, GError **error)
{
    g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL);
    struct flock byte = {.l_type = F_WRLCK, .l_start = which, .l_len = 1};

    if (!vs_file_make_folder(folder, error))
        return -1;

    g_autofd int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

    /* It asks again and again, since a waiting call could not be cancelled. */
    while (descriptor < 0 || fcntl(descriptor, F_OFD_SETLK, &byte) != 0) {
        if (descriptor < 0 || (errno != EAGAIN && errno != EACCES)) {
            vs_fail(error, VS_ERROR_FAILED, _("Cannot lock %s: %s"), vs_file_label(path),
                    g_strerror(errno));
            return -1;
        }
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return -1;
        g_usleep(20 * G_TIME_SPAN_MILLISECOND);
    }
    return g_steal_fd(&descriptor);
}

gboolean vs_queue_is_locked(const char *project_folder, gint64 which)
{
    g_autofree char *folder = vs_queue_folder(project_folder);
    g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL);
    struct flock byte = {.l_type = F_RDLCK, .l_start = which, .l_len = 1};
    g_autofd int descriptor = open(path, O_RDONLY | O_CLOEXEC);

    return descriptor >= 0 && fcntl(descriptor, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}
