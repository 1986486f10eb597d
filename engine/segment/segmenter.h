/* Training a DeepLabV3+ segmenter, and running it. Frames are stretched to its one size. */
#pragma once

#include "engine/perceive/observer.h"
#include "engine/train/data.h"

enum { VS_SEGMENTER_MAX_CLASSES = 255, VS_MAX_PATCHES = 4 };

typedef struct {
    int classes;
    VsSize size; /* in multiples of VS_DEEPLAB_SIDE_MULTIPLE */
    int batch;   /* 2 or more */
    int steps;
    double peak_rate;
    int patches; /* pasted into each picture, at most: see patchwork.h */
    guint64 seed;
    gboolean depth; /* the classes are levels of depth, and one output learns it: see depth.h */
} VsSegmenterPlan;

/* The default: about ten minutes on two cores. `frame` gives the size its shape. */
VsSegmenterPlan vs_segmenter_plan(int classes, VsSize frame);

typedef struct VsSegmenterTrainer VsSegmenterTrainer;

/* `start` is an ImageNet ResNet, or a segmenter of as many classes to go on from; it is not kept.
 * Every frame has a mask, in which values from `classes` up mean no class. Their `box` is used. */
VsSegmenterTrainer *vs_segmenter_trainer_new(VsBackend *backend, const VsSegmenterPlan *plan,
                                             const VsTensorSet *start, const VsDomain *frames,
                                             GError **error);
void vs_segmenter_trainer_free(VsSegmenterTrainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSegmenterTrainer, vs_segmenter_trainer_free)

/* Fails with VS_ERROR_DIVERGED if the loss or a gradient is not finite. */
gboolean vs_segmenter_trainer_step(VsSegmenterTrainer *trainer, float *loss, GError **error);
/* Under the names of segmentation_models.pytorch, with the size in its metadata. */
VsTensorSet *vs_segmenter_trainer_model(VsSegmenterTrainer *trainer, GError **error);

/* The size that such a model takes. Fails with VS_ERROR_BAD_INPUT if it is none. */
gboolean vs_segmenter_size(const VsTensorSet *model, VsSize *size, GError **error);
/* A VsObservation: the model's logits, at half of that size. */
VsValue *vs_observe_classes(VsValue *picture, const VsTensorSet *model, GError **error);
