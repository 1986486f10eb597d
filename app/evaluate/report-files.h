/* A report as files to hand on: one HTML page that needs nothing else, and a table of CSV. Neither
 * holds a real frame, the name of a real video or a path. */
#pragma once

#include "app/evaluate/report.h"

#define VS_REPORT_PAGE "report.html"
#define VS_REPORT_TABLE "scores.csv"

char *vs_report_html(const VsReport *report);
char *vs_report_csv(const VsReport *report);
/* How each of the two begins. */
extern const char vs_report_html_start[], vs_report_csv_start[];

/* Fails if `folder` has a file of either name that is not an earlier report's. */
gboolean vs_report_check_folder(const char *folder, GError **error);
/* Checks that, makes the folder if need be, and writes both. */
gboolean vs_report_save(const VsReport *report, const char *folder, GError **error);

typedef struct {
    const char *name;
    const char *start; /* by which an earlier report's is known */
    char *(*print)(gconstpointer report);
} VsReportFile;

/* The same for any report. `files` ends with one that has no name. */
gboolean vs_report_files_check(const VsReportFile *files, const char *folder, GError **error);
gboolean vs_report_files_save(const VsReportFile *files, gconstpointer report, const char *folder,
                              GError **error);
gboolean vs_file_begins_with(const char *path, const char *start);
