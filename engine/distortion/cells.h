/* Labelled pictures as a pretrained network sees them: a vector of features for each small cell. */
#pragma once

#include "engine/perceive/observer.h"

/* The size at which that network sees frames of this shape. */
VsSize vs_features_size(VsSize frame);
/* A VsObservation for DINOv2-small: a middle layer, which still shows texture, and the last. */
VsValue *vs_observe_features(VsValue *picture, const VsTensorSet *weights, GError **error);

/* Features at a byte each, since hundreds of frames are held. */
typedef struct {
    VsSize size; /* in cells */
    int depth;
    gint8 *levels;
    float *steps;     /* of each cell's levels */
    VsPlanes *shares; /* of each class in each cell; all zero where nothing is labelled */
    int fold;
} VsCells;

/* `labels` has any size. Its values from `classes` up are no class. */
VsCells *vs_cells_new(const VsPlanes *features, const VsMask *labels, int classes, int fold);
void vs_cells_free(VsCells *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsCells, vs_cells_free)

/* Counts the shares anew. */
void vs_cells_relabel(VsCells *picture, const VsMask *labels);
