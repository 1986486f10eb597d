/* Turns frames into a step's pictures. Which frames, and how they are cropped, follows from the
 * seed and the step's number alone. */
#pragma once

#include "engine/methods/settings.h"
#include "engine/train/data.h"

typedef struct VsLoader VsLoader;

/* Where one domain's part of a step goes, as packed NHWC. */
typedef struct {
    float *pictures;
    float *classes; /* a plane for each shared class, or NULL */
} VsBatch;

/* `settings` must outlive the loader. */
VsLoader *vs_loader_new(const VsSettings *settings, const VsTrainingData *data);
void vs_loader_free(VsLoader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsLoader, vs_loader_free)

/* Also starts reading the frames of the step after. */
gboolean vs_loader_fill(VsLoader *loader, int step, VsBatch source, VsBatch target, GError **error);
