/* Inception-v3 as FID uses it: the network of 2015-12-05, under the names of pytorch-fid. */
#pragma once

#include "engine/nets/normed.h"

enum { VS_INCEPTION_SIDE = 299, VS_INCEPTION_DEPTHS = 4 };

/* `x` is in [-1, 1]. The maps have 64, 192, 768 and 2048 channels. */
void vs_inception(const char *block, VsValue *x, VsValue *maps[VS_INCEPTION_DEPTHS]);
