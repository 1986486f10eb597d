/* A report as JSON, for programs and for the project to keep. */
#pragma once

#include "app/evaluate/report.h"

/* Adds all but the pictures to `json`. */
void vs_report_describe(const VsReport *report, JsonObject *json);
/* Only its project, date, runs, notes and tables. */
void vs_report_describe_tables(const VsReport *report, JsonObject *json);

gboolean vs_report_write(const VsReport *report, const char *folder, const char *name,
                         GError **error);
/* Fails as vs_document_read() does. It does not tell whether the report is current. */
VsReport *vs_report_read(const char *folder, const char *name, GError **error);

/* JSON has no NAN, so null stands for it. */
JsonNode *vs_json_number_new(double value);
void vs_json_put_texts(JsonObject *json, const char *key, char *const *texts, guint count);
/* Adds copies to `texts`. Fails unless the member is an array of texts. */
gboolean vs_json_read_texts(JsonObject *json, const char *key, GPtrArray *texts);
