/* Makes a run's previews. Only the generator's passes are left to the training loop: pictures are
 * scaled, encoded and written on a thread of its own. A fault of its own becomes a note,
 * and ends the previews. */
#pragma once

#include "app/jobs/job.h"
#include "engine/translate/translator.h"

typedef struct VsPreviewer VsPreviewer;

/* Reads a few of `frames`, which holds VsFrame, and writes nothing yet. `translator` must outlive
 * the result. */
VsPreviewer *vs_previewer_new(VsJob *job, const char *run_folder, const GPtrArray *frames,
                              VsTranslator *translator);
/* Waits for what is still to be written. */
void vs_previewer_free(VsPreviewer *previewer);

/* VsImage, at the model's scale: those that could be read. */
GPtrArray *vs_previewer_frames(const VsPreviewer *previewer);

/* On the engine's thread, translates the frames as the preview of `step`. `model`, if there is one,
 * is taken over and written as the run's. Fails only if the device is lost. */
gboolean vs_previewer_take(VsPreviewer *previewer, int step, VsTensorSet *model, GError **error);
/* Waits until all that was taken is on the disk. */
void vs_previewer_flush(VsPreviewer *previewer);
