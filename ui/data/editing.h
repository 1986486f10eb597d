/* How a dialog hands its edits to the Data page, which makes them:
 *
 *   "edited"   void (AdwDialog *, GPtrArray *edits)   its one handler takes the array */
#pragma once

#include <adwaita.h>

#include "app/project/edit.h"
#include "ui/model/frame-list.h"

void vs_dialog_class_add_edited(gpointer klass);
/* Emits the signal, and closes the dialog. */
void vs_dialog_hand_over(AdwDialog *dialog, GPtrArray *edits);

/* Leaves the frame out, or brings it back if it is. */
VsEdit *vs_frame_toggle_edit(const VsFrameItem *item);
