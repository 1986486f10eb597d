/* The Train page: the runs, and the selected one's controls, previews and curves. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_TRAIN_PAGE (vs_train_page_get_type())
G_DECLARE_FINAL_TYPE(VsTrainPage, vs_train_page, VS, TRAIN_PAGE, AdwBin)

GtkWidget *vs_train_page_new(VsStudy *study);
