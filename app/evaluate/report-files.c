#include "app/evaluate/report-files.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

gboolean vs_file_begins_with(const char *path, const char *start)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;

    return file && g_mapped_file_get_length(file) >= strlen(start) &&
           memcmp(g_mapped_file_get_contents(file), start, strlen(start)) == 0;
}

gboolean vs_report_files_check(const VsReportFile *files, const char *folder, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is not a folder"), vs_file_label(folder));
    for (; files->name; files++) {
        g_autofree char *path = g_build_filename(folder, files->name, NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS) && !vs_file_begins_with(path, files->start))
            return vs_fail(error, VS_ERROR_BAD_INPUT,
                           _("%s exists, and is not an earlier report’s. Choose another folder"),
                           vs_file_label(path));
    }
    return TRUE;
}

gboolean vs_report_files_save(const VsReportFile *files, gconstpointer report, const char *folder,
                              GError **error)
{
    gboolean saved =
        vs_report_files_check(files, folder, error) && vs_file_make_folder(folder, error);

    for (; saved && files->name; files++) {
        g_autofree char *path = g_build_filename(folder, files->name, NULL);
        g_autofree char *text = files->print(report);

        saved = vs_file_write(path, text, strlen(text), error);
    }
    return saved;
}

static char *print_page(gconstpointer report)
{
    return vs_report_html(report);
}

static char *print_table(gconstpointer report)
{
    return vs_report_csv(report);
}

static const VsReportFile evaluation_files[] = {
    {VS_REPORT_PAGE, vs_report_html_start, print_page},
    {VS_REPORT_TABLE, vs_report_csv_start, print_table},
    {0},
};

gboolean vs_report_check_folder(const char *folder, GError **error)
{
    return vs_report_files_check(evaluation_files, folder, error);
}

gboolean vs_report_save(const VsReport *report, const char *folder, GError **error)
{
    return vs_report_files_save(evaluation_files, report, folder, error);
}
