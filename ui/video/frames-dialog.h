/* Chooses frames, and then hands the choice back, cuts them into a folder, or translates them. */
#pragma once

#include <adwaita.h>

#include "app/jobs/engine.h"
#include "app/video/selection.h"

#define VS_TYPE_FRAMES_DIALOG (vs_frames_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsFramesDialog, vs_frames_dialog, VS, FRAMES_DIALOG, AdwDialog)

/* `selection` has its footage, so that nothing is read twice. Copy it to keep it. */
typedef void (*VsSelectionChosen)(const VsSelection *selection, gpointer data);

/* Asks which frames of the videos at `path` are wanted, and calls `chosen` if the user confirms. */
void vs_frames_dialog_ask(GtkWidget *parent, const char *path, VsSelectionChosen chosen,
                          gpointer data);
/* What `frames` does. */
AdwDialog *vs_frames_dialog_new_for_cutting(void);
/* What `translate` does. `model` may be NULL. */
AdwDialog *vs_frames_dialog_new_for_translating(VsEngine *engine, const char *model);
