/* A light network that gives every place of a frozen network's first map some scores. */
#pragma once

#include "engine/ops/ops.h"

typedef struct {
    const char *block; /* of the store */
    int outputs;
    gboolean spectral;
} VsDenseHead;

/* `maps` go from fine to coarse. The result is f32. */
VsValue *vs_dense_head(const VsDenseHead *head, VsValue *const *maps, int count);
