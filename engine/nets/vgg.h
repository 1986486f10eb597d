/* The first layers of Simonyan and Zisserman's VGG-16 and VGG-19, under torchvision's names. */
#pragma once

#include "engine/ops/ops.h"

enum { VS_VGG_RELU3_1 = 4, VS_VGG_RELU3_3 = 6, VS_VGG_RELU4_1 = 7, VS_VGG_RELU4_3 = 9 };
enum { VS_VGG_LAYERS = 10 };

/* `x` is in [-1, 1]. Gives the results of the first `count` layers, each after its ReLU. */
void vs_vgg16(const char *block, VsValue *x, int count, VsValue **layers);

enum { VS_VGG19_BLOCKS = 4 };

/* Gives relu1_1, relu2_1, relu3_1 and relu4_1. */
void vs_vgg19_block_starts(const char *block, VsValue *x, VsValue *starts[VS_VGG19_BLOCKS]);
