/* The file that describes an export of any format: see docs/export.md. */
#pragma once

#include "app/export/format.h"
#include "app/project/run-record.h"

#define VS_MANIFEST "manifest.json"

typedef struct {
    const char *run;
    const VsRunRecord *record;
    const char *model_sha256;
    const char *precision; /* in which the model translated; NULL for another tool's pictures */
    const char *key;       /* the project's file that explains the neutral names, or NULL */
} VsOrigin;

gboolean vs_manifest_write(const VsExportWriter *writer, const VsOrigin *origin, GError **error);

/* Adds the member "classes", with each one's frames and share. */
void vs_describe_classes(const GPtrArray *classes, JsonObject *object);
/* Adds "overlap" and "ignored_pixels_lost", if they were measured. */
void vs_describe_loss(VsExportLoss loss, JsonObject *object);
