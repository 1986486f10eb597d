#include "ui/data/editing.h"

void vs_dialog_class_add_edited(gpointer klass)
{
    g_signal_new("edited", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_POINTER);
}

void vs_dialog_hand_over(AdwDialog *dialog, GPtrArray *edits)
{
    g_signal_emit_by_name(dialog, "edited", edits);
    adw_dialog_close(dialog);
}

VsEdit *vs_frame_toggle_edit(const VsFrameItem *item)
{
    char *paths[] = {item->frame->image_path, NULL};
    return vs_edit_leave_out(&(VsFrameChoice){.domain = item->domain, .frames = paths},
                             !item->frame->left_out);
}
