/* One frame at full size, beside the same frame under its mask. */
#pragma once

#include <adwaita.h>

#include "ui/model/frame-list.h"

#define VS_TYPE_FRAME_DIALOG (vs_frame_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsFrameDialog, vs_frame_dialog, VS, FRAME_DIALOG, AdwDialog)

/* It has the signal "edited": see editing.h. */
AdwDialog *vs_frame_dialog_new(VsFrameItem *item, gboolean editable);
