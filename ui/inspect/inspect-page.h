/* The Inspect page: a frame beside its translation by the selected run, under its mask and its
 * distortion. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_INSPECT_PAGE (vs_inspect_page_get_type())
G_DECLARE_FINAL_TYPE(VsInspectPage, vs_inspect_page, VS, INSPECT_PAGE, AdwBin)

GtkWidget *vs_inspect_page_new(VsStudy *study);
