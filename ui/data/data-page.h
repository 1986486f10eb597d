/* The Data page: both domains, their classes, their problems and their folders. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_DATA_PAGE (vs_data_page_get_type())
G_DECLARE_FINAL_TYPE(VsDataPage, vs_data_page, VS, DATA_PAGE, AdwBin)

GtkWidget *vs_data_page_new(VsStudy *study);
