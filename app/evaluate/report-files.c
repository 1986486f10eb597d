#include "app/evaluate/report-files.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

enum { SIZE_LIMIT = 256 << 20 };

static const struct {
    const char *name, *start;
    char *(*print)(const VsReport *report);
} files[] = {
    {VS_REPORT_PAGE, vs_report_html_start, vs_report_html},
    {VS_REPORT_TABLE, vs_report_csv_start, vs_report_csv},
};

static gboolean begins_with(const char *path, const char *start)
{
    g_autoptr(GBytes) bytes = vs_file_read(path, SIZE_LIMIT, NULL);

    return bytes && g_bytes_get_size(bytes) >= strlen(start) &&
           memcmp(g_bytes_get_data(bytes, NULL), start, strlen(start)) == 0;
}

gboolean vs_report_check_folder(const char *folder, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is not a folder"), vs_file_label(folder));
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS) && !begins_with(path, files[i].start))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s exists, and is not an earlier report’s. Choose another folder"),
                           vs_file_label(path));
    }
    return TRUE;
}

gboolean vs_report_save(const VsReport *report, const char *folder, GError **error)
{
    gboolean saved = vs_report_check_folder(folder, error) && vs_file_make_folder(folder, error);

    for (guint i = 0; saved && i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        g_autofree char *text = files[i].print(report);

        saved = vs_file_write(path, text, strlen(text), error);
    }
    return saved;
}
