#include "tests/media/samples.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

guint32 sample_label(int x, int y)
{
    return x / 8 + y / 8 * 3;
}

const char *sample_path(const char *name)
{
    char *path = g_build_filename(VS_SAMPLES, name, NULL);

    g_test_queue_free(path);
    return path;
}

const char *place(const char *folder, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);

    g_assert_no_errno(g_mkdir_with_parents(parent, 0777));
    g_test_queue_free(path);
    return path;
}

GBytes *bytes_of(const char *path)
{
    char *data;
    gsize size;

    g_assert_true(g_file_get_contents(path, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}

void put_bytes(const char *path, const void *data, gsize size)
{
    unlink(path);
    g_assert_true(
        g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

void put_text(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

void put_sample(const char *path, const char *name)
{
    g_autoptr(GBytes) bytes = bytes_of(sample_path(name));

    put_bytes(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

guint count_entries(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    guint count = 0;

    while (g_dir_read_name(listing))
        count++;
    return count;
}

void assert_refusal(GError **error, const char *path, const char *cause)
{
    g_assert_error(*error, VS_ERROR, VS_ERROR_BAD_INPUT);
    g_assert_true(g_utf8_validate((*error)->message, -1, NULL));
    if (!strstr((*error)->message, path) || !strstr((*error)->message, cause))
        g_error("“%s” lacks “%s” or “%s”", (*error)->message, path, cause);
    g_clear_error(error);
}

int largest_difference(const VsImage *first, const VsImage *second)
{
    int largest = 0;

    g_assert_cmpint(first->width, ==, second->width);
    g_assert_cmpint(first->height, ==, second->height);
    for (int i = 0; i < first->width * first->height * 3; i++)
        largest = MAX(largest, abs(first->pixels[i] - second->pixels[i]));
    return largest;
}

void try_damaged(const char *original, int rounds, gboolean (*read)(const char *, GError **))
{
    g_autoptr(GBytes) bytes = bytes_of(original);
    g_autoptr(GRand) dice = g_rand_new_with_seed(7);
    g_autoptr(GError) error = NULL;
    const char *path = place(vs_test_folder(), "damaged");
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);

    g_return_if_fail(size > 0 && rounds > 0);
    for (gsize kept = 0; kept < size; kept += 1 + size / rounds) {
        put_bytes(path, data, kept);
        g_assert_false(read(path, &error));
        assert_refusal(&error, path, "");
    }
    for (int round = 0; round < rounds; round++) {
        g_autofree guint8 *changed = g_memdup2(data, size);

        /* Structure lies mostly at the start. */
        for (int change = 0; change <= round % 3; change++)
            changed[g_rand_int(dice) % (round % 2 ? size : MIN(size, 4096))] = g_rand_int(dice);
        put_bytes(path, changed, size);
        if (!read(path, &error))
            assert_refusal(&error, path, "");
        g_assert_no_error(error);
    }
}

static gsize room_left;

static ssize_t write_while_room(int descriptor, const void *data, size_t size)
{
    size = MIN(size, room_left);
    room_left -= size;
    errno = ENOSPC;
    return size ? write(descriptor, data, size) : -1;
}

static void restore_disk(G_GNUC_UNUSED gpointer data)
{
    vs_file_set_system(NULL);
}

void limit_disk(gsize room)
{
    static const VsFileSystem system = {write_while_room, fsync, rename};

    room_left = room;
    vs_file_set_system(&system);
    g_test_queue_destroy(restore_disk, NULL);
}
