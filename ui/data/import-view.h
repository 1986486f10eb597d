/* Runs a job that fills or edits a project. It shows the progress and the first frames of a folder
 * while that is read, and asks what the job needs to know. It hides itself while idle.
 *
 *   "changed"    void (VsImportView *)                it has become busy or idle
 *   "note"       void (VsImportView *, const char *)  a sentence for the user
 *   "finished"   void (VsImportView *, VsJob *)       unless the user declined to answer */
#pragma once

#include <gtk/gtk.h>

#include "app/jobs/import.h"

#define VS_TYPE_IMPORT_VIEW (vs_import_view_get_type())
G_DECLARE_FINAL_TYPE(VsImportView, vs_import_view, VS, IMPORT_VIEW, GtkBox)

/* At most one source for each domain. */
void vs_import_view_read(VsImportView *self, VsImportJobNew new_job, const char *project,
                         const VsDatasetSource *sources, guint count);
/* Takes a job that has no sources. */
void vs_import_view_run(VsImportView *self, VsJob *job);
gboolean vs_import_view_is_busy(VsImportView *self);
