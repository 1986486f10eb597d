#include "app/project/run-copy.h"

#include "app/project/run-curves.h"
#include "app/project/staging.h"
#include "engine/base/file.h"

#define PNG_END "IEND\xAE\x42\x60\x82"

static const guint64 size_limit = G_GUINT64_CONSTANT(16) << 30;

static gboolean is_cut_short(const char *name, const char *data, gsize size)
{
    return g_str_has_suffix(name, ".png") &&
           (size < strlen(PNG_END) ||
            memcmp(data + size - strlen(PNG_END), PNG_END, strlen(PNG_END)) != 0);
}

gboolean vs_run_copy_file(const char *from, const char *to, const char *name, GError **error)
{
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target = g_build_filename(to, name, NULL);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = vs_file_read(source, size_limit, &cause);

    /* The run's writer may have thinned it out since it was listed. */
    if (!bytes && !g_file_test(source, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    if (!bytes) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }

    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    return is_cut_short(name, data, size) ||
           (vs_file_make_folder(folder, error) && vs_file_write_draft(target, data, size, error));
}

gboolean vs_run_copy_folder(const char *from, const char *to, const char *name, GError **error)
{
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target = g_build_filename(to, name, NULL);
    g_auto(GStrv) files = vs_folder_names(source);

    for (char **file = files; *file; file++)
        if (**file != '.' && !vs_run_copy_file(source, target, *file, error))
            return FALSE;
    return TRUE;
}

gboolean vs_run_copy_curves(const char *from, const char *to, int steps, GError **error)
{
    g_autoptr(VsCurveWriter) cutter = vs_run_copy_file(from, to, VS_RUN_CURVES, error)
                                          ? vs_curve_writer_new(to, steps, error)
                                          : NULL;

    return cutter != NULL;
}
