/* The Train page: the tree of runs, beside one run, a comparison or the queue. */
#pragma once

#include <adwaita.h>

#include "app/jobs/export-curves.h"
#include "ui/model/study.h"

#define VS_TYPE_TRAIN_PAGE (vs_train_page_get_type())
G_DECLARE_FINAL_TYPE(VsTrainPage, vs_train_page, VS, TRAIN_PAGE, AdwBin)

GtkWidget *vs_train_page_new(VsStudy *study);

/* Whether that note is the newest of the run in view. */
gboolean vs_train_page_shows_note(VsTrainPage *self, const char *text);
/* The curves of the run or runs in view. */
void vs_train_page_export(VsTrainPage *self, VsCurveFormat format, const char *path);
/* Of the selected run, into a new folder in `location`. */
void vs_train_page_export_record(GtkWidget *page, const char *location);
