/* The one layer that all writes go through. A call that succeeds has reached the disk; one that
 * fails leaves what was there, and no temporary file. Errors are in G_FILE_ERROR, and name the file
 * and the cause. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* Creates or replaces `path` in one step. Its folder must exist. */
gboolean vs_file_write(const char *path, const void *data, gsize size, GError **error);
/* For the many files of a folder that is still out of sight, and is thrown away on failure: a draft
 * is written in place, and reaches the disk only with vs_file_settle(). */
gboolean vs_file_write_draft(const char *path, const void *data, gsize size, GError **error);
/* Waits until the drafts that this machine wrote under `folder` have reached the disk. */
gboolean vs_file_settle(const char *folder, GError **error);
/* Adds all of `data` or none to the end of `path`, creating it if need be. */
gboolean vs_file_append(const char *path, const void *data, gsize size, GError **error);
/* Moves a file or folder in one step, as rename(2) does. */
gboolean vs_file_rename(const char *from, const char *to, GError **error);
/* Makes a folder and its parents. It may exist already. */
gboolean vs_file_make_folder(const char *path, GError **error);
/* Removes a file, or a folder with all in it. Follows no link. It may be gone already. */
gboolean vs_file_remove(const char *path, GError **error);

/* The whole of a regular file. Fails with VS_ERROR_BAD_INPUT, at once if it is above `limit`. */
GBytes *vs_file_read(const char *path, guint64 limit, GError **error);
/* `path` as valid UTF-8, for a message, JSON or a label. It lasts as long as `path`. */
const char *vs_file_label(const char *path);
/* Puts the file's name before the message of `error`. */
void vs_file_blame(const char *path, GError **error);
/* The message of `error` without that name. */
const char *vs_file_cause(const char *path, const GError *error);

/* The calls that a full disk or a failing one breaks. They report through errno. */
typedef struct {
    ssize_t (*write)(int descriptor, const void *data, size_t size);
    int (*sync)(int descriptor);
    int (*rename)(const char *from, const char *to);
} VsFileSystem;

/* For tests: replaces those calls in the whole process. NULL restores the system's own. */
void vs_file_set_system(const VsFileSystem *system);
