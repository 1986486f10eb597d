/* The Export page: what the selected run's dataset would hold, and writing it. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_EXPORT_PAGE (vs_export_page_get_type())
G_DECLARE_FINAL_TYPE(VsExportPage, vs_export_page, VS, EXPORT_PAGE, AdwBin)

GtkWidget *vs_export_page_new(VsStudy *study);
