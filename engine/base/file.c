#include "engine/base/file.h"

#include "engine/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const VsFileSystem own_system = {write, fsync, rename};
static const VsFileSystem *calls = &own_system;

void vs_file_set_system(const VsFileSystem *system)
{
    calls = system ? system : &own_system;
}

const char *vs_file_label(const char *path)
{
    if (g_utf8_validate(path, -1, NULL))
        return path;

    g_autofree char *label = g_utf8_make_valid(path, -1);

    return g_intern_string(label);
}

void vs_file_blame(const char *path, GError **error)
{
    g_prefix_error(error, "%s: ", vs_file_label(path));
}

const char *vs_file_cause(const char *path, const GError *error)
{
    g_autofree char *blame = g_strconcat(vs_file_label(path), ": ", NULL);

    return error->message + (g_str_has_prefix(error->message, blame) ? strlen(blame) : 0);
}

/* Reports errno. */
static gboolean fail_to_write(const char *path, GError **error)
{
    int cause = errno;

    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), _("Cannot write “%s”: %s"),
                vs_file_label(path), g_strerror(cause));
    return FALSE;
}

/* Some network and FUSE file systems have no way to sync, which is not a failed write. */
static gboolean sync_descriptor(int descriptor)
{
    return calls->sync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static gboolean write_all(int descriptor, const guint8 *data, gsize size)
{
    while (size > 0) {
        ssize_t written = calls->write(descriptor, data, size);

        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return FALSE;
        data += written;
        size -= (gsize)written;
    }
    return TRUE;
}

static gboolean write_and_sync(int descriptor, const guint8 *data, gsize size)
{
    return write_all(descriptor, data, size) && sync_descriptor(descriptor);
}

/* Makes the name `path` last, and not only the content. */
static gboolean sync_name(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofd int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    /* A folder that may be written but not listed cannot be opened. */
    return descriptor < 0 || sync_descriptor(descriptor) || fail_to_write(path, error);
}

gboolean vs_file_rename(const char *from, const char *to, GError **error)
{
    return calls->rename(from, to) == 0 ? sync_name(to, error) : fail_to_write(to, error);
}

gboolean vs_file_write(const char *path, const void *data, gsize size, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    /* Hidden, so that no reader of the folder meets half a file. */
    g_autofree char *draft = g_build_filename(folder, ".verisim-XXXXXX", NULL);
    g_autofd int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);

    if (descriptor < 0)
        return fail_to_write(path, error);

    gboolean done = write_and_sync(descriptor, data, size) ? vs_file_rename(draft, path, error)
                                                           : fail_to_write(path, error);

    if (!done)
        unlink(draft);
    return done;
}

gboolean vs_file_write_draft(const char *path, const void *data, gsize size, GError **error)
{
    g_autofd int descriptor =
        open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);

    if (descriptor < 0 || !write_all(descriptor, data, size))
        return fail_to_write(path, error);
    /* Only a hint to begin, so that little is left to wait for in the end. */
    (void)sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    /* A network file system reports a failed write when the file is closed. */
    return close(g_steal_fd(&descriptor)) == 0 || fail_to_write(path, error);
}

gboolean vs_file_settle(const char *folder, GError **error)
{
    g_autofd int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    return (descriptor >= 0 && syncfs(descriptor) == 0 && sync_descriptor(descriptor)) ||
           fail_to_write(folder, error);
}

gboolean vs_file_append(const char *path, const void *data, gsize size, GError **error)
{
    g_autofd int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    struct stat before;

    if (descriptor < 0 || fstat(descriptor, &before) != 0)
        return fail_to_write(path, error);
    if (write_and_sync(descriptor, data, size))
        return before.st_size > 0 || sync_name(path, error);

    fail_to_write(path, error);
    if (ftruncate(descriptor, before.st_size) != 0)
        g_prefix_error(error, _("The file may end in half a record. "));
    return FALSE;
}

gboolean vs_file_make_folder(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return TRUE;
    return g_mkdir_with_parents(path, 0777) == 0 ? sync_name(path, error)
                                                 : fail_to_write(path, error);
}

gboolean vs_file_remove(const char *path, GError **error)
{
    struct stat status;

    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        g_autoptr(GDir) folder = g_dir_open(path, 0, error);

        if (!folder)
            return FALSE;
        for (const char *name; (name = g_dir_read_name(folder));) {
            g_autofree char *child = g_build_filename(path, name, NULL);

            if (!vs_file_remove(child, error))
                return FALSE;
        }
    }
    if (remove(path) == 0 || errno == ENOENT)
        return TRUE;

    int cause = errno;

    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), _("Cannot remove “%s”: %s"),
                vs_file_label(path), g_strerror(cause));
    return FALSE;
}

static GBytes *refuse(GError **error, const char *cause)
{
    vs_fail(error, VS_ERROR_BAD_INPUT, "%s", cause);
    return NULL;
}

static GBytes *read_whole(const char *path, guint64 limit, GError **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    g_autofd int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;

    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return refuse(error, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return refuse(error, _("This is not a file"));
    if ((guint64)status.st_size > limit) {
        g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);

        vs_fail(error, VS_ERROR_BAD_INPUT, _("The file is larger than the limit of %s"), size);
        return NULL;
    }

    gsize size = (gsize)status.st_size, done = 0;
    g_autofree guint8 *data = g_try_malloc(MAX(size, 1));

    if (!data) {
        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory to read the file"));
        return NULL;
    }
    while (done < size) {
        ssize_t count = read(descriptor, data + done, size - done);

        if (count == 0)
            break;
        if (count > 0)
            done += (gsize)count;
        else if (errno != EINTR)
            return refuse(error, g_strerror(errno));
    }
    return g_bytes_new_take(g_steal_pointer(&data), done);
}

GBytes *vs_file_read(const char *path, guint64 limit, GError **error)
{
    GBytes *bytes = read_whole(path, limit, error);

    if (!bytes)
        vs_file_blame(path, error);
    return bytes;
}
