#include "tests/media/samples.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *text)
{
    g_autoptr(GBytes) bytes = bytes_of(path);

    g_assert_cmpstr(g_bytes_get_data(bytes, NULL), ==, text);
}

static void assert_failed(GError **error, GFileError code, const char *path)
{
    g_assert_error(*error, G_FILE_ERROR, (int)code);
    g_assert_nonnull(strstr((*error)->message, path));
    g_clear_error(error);
}

static void test_full_disk(void)
{
    const char *folder = vs_test_folder(), *path = place(folder, "curves");
    g_autoptr(GError) error = NULL;

    put_text(path, "old");
    for (gsize room = 0; room < 5; room++) {
        limit_disk(room);
        g_assert_false(vs_file_write(path, "newer", 5, &error));
        assert_failed(&error, G_FILE_ERROR_NOSPC, path);
        limit_disk(room);
        g_assert_false(vs_file_append(path, "newer", 5, &error));
        assert_failed(&error, G_FILE_ERROR_NOSPC, path);
        assert_holds(path, "old");
        g_assert_cmpuint(count_entries(folder), ==, 1);
    }
    limit_disk(8);
    g_assert_true(vs_file_write(path, "new", 3, NULL));
    g_assert_true(vs_file_append(path, "est", 3, NULL));
    assert_holds(path, "newest");
}

static int fail_to_sync(G_GNUC_UNUSED int descriptor)
{
    errno = EIO;
    return -1;
}

static int fail_to_rename(G_GNUC_UNUSED const char *from, G_GNUC_UNUSED const char *to)
{
    return fail_to_sync(0);
}

static void test_failing_disk(void)
{
    static const VsFileSystem systems[] = {{write, fail_to_sync, rename},
                                           {write, fsync, fail_to_rename}};
    const char *folder = vs_test_folder(), *path = place(folder, "checkpoint");
    g_autoptr(GError) error = NULL;

    put_text(path, "old");
    for (gsize i = 0; i < G_N_ELEMENTS(systems); i++) {
        vs_file_set_system(&systems[i]);
        g_assert_false(vs_file_write(path, "new", 3, &error));
        vs_file_set_system(NULL);
        assert_failed(&error, G_FILE_ERROR_IO, path);
        assert_holds(path, "old");
        g_assert_cmpuint(count_entries(folder), ==, 1);
    }
}

static void test_drafts(void)
{
    const char *folder = vs_test_folder(), *path = place(folder, "mask");
    g_autoptr(GError) error = NULL;

    limit_disk(4);
    g_assert_false(vs_file_write_draft(path, "longer", 6, &error));
    assert_failed(&error, G_FILE_ERROR_NOSPC, path);

    vs_file_set_system(&(VsFileSystem){write, fail_to_sync, fail_to_rename});
    g_assert_true(vs_file_write_draft(path, "new", 3, NULL));
    g_assert_false(vs_file_settle(folder, &error));
    vs_file_set_system(NULL);
    assert_failed(&error, G_FILE_ERROR_IO, folder);
    g_assert_true(vs_file_settle(folder, NULL));
    assert_holds(path, "new");
}

static ssize_t write_haltingly(int descriptor, const void *data, G_GNUC_UNUSED size_t size)
{
    static int calls;

    errno = EINTR;
    return calls++ % 2 ? write(descriptor, data, 1) : -1;
}

static void test_interrupted_writes(void)
{
    const char *path = place(vs_test_folder(), "file");

    vs_file_set_system(&(VsFileSystem){write_haltingly, fsync, rename});
    g_assert_true(vs_file_write(path, "whole", 5, NULL));
    vs_file_set_system(NULL);
    assert_holds(path, "whole");
}

static void test_links_are_not_followed(void)
{
    const char *folder = vs_test_folder(), *original = place(folder, "originals/frame");

    put_text(original, "kept");
    g_assert_no_errno(symlink("../originals", place(folder, "out/folder")));
    g_assert_no_errno(symlink(original, place(folder, "out/file")));
    g_assert_true(vs_file_write(place(folder, "out/file"), "new", 3, NULL));
    g_assert_true(vs_file_remove(place(folder, "out"), NULL));
    g_assert_true(vs_file_remove(place(folder, "out"), NULL));
    assert_holds(original, "kept");
    g_assert_cmpuint(count_entries(folder), ==, 1);
}

static void test_read_limit(void)
{
    const char *path = place(vs_test_folder(), "caf\xe9");
    g_autoptr(GError) error = NULL;

    put_text(path, "12345");
    g_assert_null(vs_file_read(path, 4, &error));
    assert_refusal(&error, "caf\uFFFD", "limit of 4 bytes");

    g_autoptr(GBytes) bytes = vs_file_read(path, 5, NULL);

    g_assert_cmpmem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "12345", 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/file/full-disk", test_full_disk);
    g_test_add_func("/file/failing-disk", test_failing_disk);
    g_test_add_func("/file/drafts", test_drafts);
    g_test_add_func("/file/interrupted-writes", test_interrupted_writes);
    g_test_add_func("/file/links-are-not-followed", test_links_are_not_followed);
    g_test_add_func("/file/read-limit", test_read_limit);
    return g_test_run();
}
