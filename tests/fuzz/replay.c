/* Runs a target on its seeds and on all that fuzzing has found, whole and cut short. */
#include "tests/fuzz/target.h"

enum { CUTS = 16 };

static void test_kept_inputs(gconstpointer folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    guint count = 0;

    g_assert_no_error(error);
    for (const char *name; (name = g_dir_read_name(listing)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *data = NULL;
        gsize size;

        g_test_message("%s", name);
        g_assert_true(g_file_get_contents(path, &data, &size, NULL));
        for (gsize cut = 1; cut <= CUTS; cut++) {
            /* A copy of just that size, so that the sanitizer sees a read past its end. */
            g_autoptr(GBytes) input = g_bytes_new(data, size * cut / CUTS);

            vs_fuzz(input);
        }
    }
    g_assert_cmpuint(count, >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/fuzz/kept-inputs", argv[1], test_kept_inputs);
    return g_test_run();
}
