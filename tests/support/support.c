#include "tests/support/support.h"

#include <ftw.h>
#include <stdio.h>

char *vs_test_shared_path(const char *relative)
{
    const char *root = g_getenv("VERISIM_SHARED");
    g_autofree char *path = g_build_filename(root ? root : "../shared", relative, NULL);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_canonicalize_filename(path, NULL);
    g_test_skip_printf("needs the reference file %s, which is not part of the project", relative);
    return NULL;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static void remove_folder(gpointer path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(path);
}

const char *vs_test_folder(void)
{
    g_autoptr(GError) error = NULL;
    char *path = g_dir_make_tmp("verisim-test-XXXXXX", &error);

    g_assert_no_error(error);
    g_test_queue_destroy(remove_folder, path);
    return path;
}
