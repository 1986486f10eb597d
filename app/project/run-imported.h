/* The pictures of a run that another tool made: where they lie, and what they were when added. */
#pragma once

#include "app/datasets/dataset.h"

typedef struct {
    char *frame;         /* the name of the frame that it translates */
    guint64 fingerprint; /* that frame's, so that another of its name gets nothing */
    char *path;
    char *stamp, *digest;
} VsImportedPicture;

/* Looks at the file as it is now. */
VsImportedPicture *vs_imported_picture_new(const VsFrame *frame, const char *path, GError **error);
void vs_imported_picture_free(VsImportedPicture *picture);
gboolean vs_imported_picture_is_of(const VsImportedPicture *picture, const VsFrame *frame);
gboolean vs_imported_picture_is_current(const VsImportedPicture *picture);

/* The list, in a run's folder. */
#define VS_RUN_TRANSLATIONS "translations.json"

/* Makes the run, or renews one of this kind. `pictures` lie under the absolute `source`. */
gboolean vs_imported_run_write(const char *run_folder, const char *source,
                               const GPtrArray *pictures, gboolean to_virtual, GError **error);
/* Fails unless vs_imported_run_write() may use the folder. */
gboolean vs_imported_run_check_place(const char *run_folder, gboolean to_virtual, GError **error);
/* VsImportedPicture, as the files are now. One that has gone has no `digest`. Fails if all have. */
GPtrArray *vs_imported_run_read(const char *run_folder, GError **error);
