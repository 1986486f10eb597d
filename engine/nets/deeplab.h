/* DeepLabV3+ (Chen et al.) on a ResNet, under the names of segmentation_models.pytorch. */
#pragma once

#include "engine/nets/resnet.h"

/* Its blocks in the store. In a file, the encoder's names start with the prefix. */
#define VS_DEEPLAB_ENCODER "encoder"
#define VS_DEEPLAB_ENCODER_PREFIX "encoder."
#define VS_DEEPLAB_DECODER "decoder"
/* While it learns, this f32 input holds 0 for each value that is dropped, and 2 for the others,
 * or else 1 for all. */
#define VS_DEEPLAB_DROPOUT "dropout"

enum { VS_DEEPLAB_SIDE_MULTIPLE = 32, VS_DEEPLAB_STRIDE = 4 };
enum { VS_DEEPLAB_DILATED_BRANCHES = 3, VS_DEEPLAB_DILATION_STEP = 12 };

typedef struct {
    int depth; /* of the ResNet */
    int classes;
    gboolean learning;
} VsDeepLab;

/* The f32 logits of pictures in [-1, 1], at a quarter of their sides. Enlarge them with
 * VS_LINEAR_CORNERS. */
VsValue *vs_deeplab(const VsDeepLab *deeplab, VsValue *x);
