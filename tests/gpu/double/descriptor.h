/* A descriptor is whatever was set on it. */
#pragma once

#include "tests/gpu/double/double.h"

#include <cudnn.h>

typedef struct {
    cudnnBackendDescriptorType_t type;
    GHashTable *attributes; /* name to GBytes */
    gboolean finalized;
} VsDoubleDescriptor;

struct cudnnContext {
    cudaStream_t stream;
};

/* The heuristics offer these engines, in this order. Only the last will do. */
enum {
    VS_ENGINE_NONDETERMINISTIC,
    VS_ENGINE_COMPILED,
    VS_ENGINE_UNSUPPORTED,
    VS_ENGINE_REFUSES_TO_RUN,
    VS_ENGINE_GOOD,
    VS_ENGINES
};
enum { VS_DOUBLE_WORKSPACE_BYTES = 1000 };

/* Both insist that the descriptor is alive, and that the attribute was set. */
const void *vs_double_attribute(const VsDoubleDescriptor *descriptor,
                                cudnnBackendAttributeName_t name);
const VsDoubleDescriptor *vs_double_part(const VsDoubleDescriptor *descriptor,
                                         cudnnBackendAttributeName_t name);
