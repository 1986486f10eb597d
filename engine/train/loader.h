/* Turns frames into a step's pictures. Which frames, and how they are cropped, follows from the
 * seed and the step's number alone. */
#pragma once

#include "engine/methods/recipe.h"
#include "engine/train/frame-cache.h"

typedef struct VsLoader VsLoader;

/* Adds the inputs that a loader fills, and what the device makes of them. */
VsPictures vs_loader_pictures(VsGraph *graph, const VsSettings *settings,
                              const VsTrainingData *data);
/* How many classes the frames must keep for them. */
int vs_loader_classes(const VsTrainingData *data);

/* The part of a frame that a step sees. */
typedef struct {
    const VsCachedFrame *frame;
    VsBox box;
    gboolean mirrored;
} VsCrop;

/* Fills those inputs for one picture of the batch. */
void vs_loader_show(VsProgram *program, int item, VsCrop source, VsCrop target);
void vs_loader_show_clean(VsProgram *program, int item, VsCrop clean);

/* `settings` and `backend` must outlive the loader. Each rank of a team gets its own share of the
 * frames that one process would with a batch as many times larger. */
VsLoader *vs_loader_new(const VsBackend *backend, const VsSettings *settings,
                        const VsTrainingData *data);
void vs_loader_free(VsLoader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsLoader, vs_loader_free)

/* Also starts reading the frames of the next few steps. */
gboolean vs_loader_fill(VsLoader *loader, int step, VsProgram *program, GError **error);
