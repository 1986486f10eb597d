/* The frames without artifacts that a run learns from, one at a time: its pseudo-labels, each
 * beside its virtual frame, or else the clean frames that it was given. */
#pragma once

#include "ui/model/study.h"

#define VS_TYPE_CLEAN_VIEW (vs_clean_view_get_type())
G_DECLARE_FINAL_TYPE(VsCleanView, vs_clean_view, VS, CLEAN_VIEW, GtkBox)

void vs_clean_view_show(VsCleanView *self, VsStudy *study, const VsRunSnapshot *run);
