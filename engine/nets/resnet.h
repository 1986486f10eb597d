/* The ResNets of He et al. without their classifier, under torchvision's names. */
#pragma once

#include "engine/nets/normed.h"

enum { VS_RESNET_STAGES = 4 };

typedef struct {
    VsNormedNet net;
    int depth; /* 18, 34 or 50 */
    /* The last stage keeps the size of the one before it. Sides must then be multiples of 32. */
    gboolean dilated;
} VsResNet;

/* The depth of the ResNet whose tensors are named `prefix` + key, or 0 if it is none of those. */
int vs_resnet_depth(const VsTensorSet *weights, const char *prefix);
int vs_resnet_blocks(int depth, int stage);

/* `x` is in [-1, 1]. The stages have strides of 4, 8, 16 and 32. */
void vs_resnet(const VsResNet *resnet, VsValue *x, VsValue *stages[VS_RESNET_STAGES]);
/* The first `count` of them, without declaring the weights of the others. */
void vs_resnet_first_stages(const VsResNet *resnet, VsValue *x, int count, VsValue **stages);
/* The same in two parts. The stem has a stride of 2. */
VsValue *vs_resnet_stem(const VsResNet *resnet, VsValue *x);
void vs_resnet_after_stem(const VsResNet *resnet, VsValue *stem, int count, VsValue **stages);
