/* The files that describe an export in the `folder` format: see docs/project-format.md. */
#pragma once

#include "app/jobs/export.h"
#include "app/project/run-record.h"

#define VS_MANIFEST "manifest.json"
#define VS_EXPORT_IMAGES "images"
#define VS_EXPORT_MASKS "masks"

typedef struct {
    const char *run;
    const VsRunRecord *record;
    const char *model_sha256;
} VsOrigin;

/* Where a frame's file lies in the export. `kind` is one of the two folders above. */
char *vs_export_file(const char *kind, const VsFrame *frame);

gboolean vs_manifest_write(const VsExportPlan *plan, const VsOrigin *origin, const char *folder,
                           GError **error);

/* Adds the member "classes", as the manifest has it. */
void vs_describe_classes(const GPtrArray *classes, JsonObject *object);
