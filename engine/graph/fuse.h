#pragma once

#include "engine/graph/graph.h"

/* A cheaper way to the value that `draft` describes, or NULL if no pattern fits. */
VsValue *vs_fuse(const VsValue *draft);
