/* cuDNN's handles, descriptors and heuristics. */
#include "tests/gpu/double/descriptor.h"

size_t cudnnGetVersion(void)
{
    return CUDNN_VERSION;
}

size_t cudnnGetCudartVersion(void)
{
    return CUDART_VERSION;
}

const char *cudnnGetErrorString(G_GNUC_UNUSED cudnnStatus_t status)
{
    return "a planted fault";
}

void cudnnGetLastErrorString(char *message, size_t max_size)
{
    g_strlcpy(message, "", max_size);
}

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle)
{
    VS_MAY_FAIL(CUDNN_STATUS_NOT_INITIALIZED);
    *handle = vs_double_new("cudnn", sizeof **handle);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
    vs_double_free(handle, "cudnn");
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t streamId)
{
    VS_RULE(vs_double_is(handle, "cudnn"));
    VS_MAY_FAIL(CUDNN_STATUS_BAD_PARAM_STREAM_MISMATCH);
    handle->stream = streamId;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t descriptorType,
                                           cudnnBackendDescriptor_t *descriptor)
{
    VS_MAY_FAIL(CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED);

    VsDoubleDescriptor *made = vs_double_new("descriptor", sizeof *made);

    made->type = descriptorType;
    made->attributes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    *descriptor = made;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor)
{
    VS_RULE(vs_double_is(descriptor, "descriptor"));
    g_hash_table_unref(((VsDoubleDescriptor *)descriptor)->attributes);
    vs_double_free(descriptor, "descriptor");
    return CUDNN_STATUS_SUCCESS;
}

const void *vs_double_attribute(const VsDoubleDescriptor *descriptor,
                                cudnnBackendAttributeName_t name)
{
    VS_RULE(vs_double_is(descriptor, "descriptor"));

    GBytes *value = g_hash_table_lookup(descriptor->attributes, GINT_TO_POINTER(name));

    VS_RULE(value);
    return g_bytes_get_data(value, NULL);
}

const VsDoubleDescriptor *vs_double_part(const VsDoubleDescriptor *descriptor,
                                         cudnnBackendAttributeName_t name)
{
    return *(const VsDoubleDescriptor *const *)vs_double_attribute(descriptor, name);
}

static void put(VsDoubleDescriptor *descriptor, cudnnBackendAttributeName_t name,
                const void *values, gsize bytes)
{
    VS_RULE(vs_double_is(descriptor, "descriptor") && !descriptor->finalized);
    g_hash_table_insert(descriptor->attributes, GINT_TO_POINTER(name), g_bytes_new(values, bytes));
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor,
                                       cudnnBackendAttributeName_t attributeName,
                                       cudnnBackendAttributeType_t attributeType,
                                       int64_t elementCount, const void *arrayOfElements)
{
    const gboolean wide =
        attributeType == CUDNN_TYPE_INT64 || attributeType == CUDNN_TYPE_VOID_PTR ||
        attributeType == CUDNN_TYPE_HANDLE || attributeType == CUDNN_TYPE_BACKEND_DESCRIPTOR;

    if (attributeType == CUDNN_TYPE_BACKEND_DESCRIPTOR) {
        const VsDoubleDescriptor *part = *(const VsDoubleDescriptor *const *)arrayOfElements;

        VS_RULE(vs_double_is(part, "descriptor") && part->finalized);
    }
    VS_MAY_FAIL(CUDNN_STATUS_BAD_PARAM);
    put(descriptor, attributeName, arrayOfElements, (gsize)elementCount * (wide ? 8 : 4));
    return CUDNN_STATUS_SUCCESS;
}

static gint64 engine_of(const VsDoubleDescriptor *descriptor)
{
    return *(const gint64 *)vs_double_attribute(descriptor, CUDNN_ATTR_ENGINE_GLOBAL_INDEX);
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor)
{
    VsDoubleDescriptor *self = descriptor;

    VS_RULE(vs_double_is(self, "descriptor") && !self->finalized);
    VS_RULE(self->type == CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR || !vs_double_is_capturing());
    VS_MAY_FAIL(CUDNN_STATUS_NOT_SUPPORTED);
    if (self->type == CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR &&
        engine_of(vs_double_part(self, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG)) ==
            VS_ENGINE_UNSUPPORTED)
        return CUDNN_STATUS_NOT_SUPPORTED;
    self->finalized = TRUE;
    return CUDNN_STATUS_SUCCESS;
}

/* Engines and their configurations are both just a number and the graph that they are for. */
static void fill_engine(VsDoubleDescriptor *engine, gint64 index, const VsDoubleDescriptor *graph)
{
    put(engine, CUDNN_ATTR_ENGINE_GLOBAL_INDEX, &index, sizeof index);
    put(engine, CUDNN_ATTR_ENGINE_OPERATION_GRAPH, &graph, sizeof(gpointer));
    engine->finalized = TRUE;
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor,
                                       cudnnBackendAttributeName_t attributeName,
                                       G_GNUC_UNUSED cudnnBackendAttributeType_t attributeType,
                                       int64_t requestedElementCount, int64_t *elementCount,
                                       void *arrayOfElements)
{
    const VsDoubleDescriptor *self = descriptor;
    VsDoubleDescriptor **parts = arrayOfElements;

    VS_RULE(vs_double_is(self, "descriptor") && self->finalized && requestedElementCount > 0);
    VS_MAY_FAIL(CUDNN_STATUS_INTERNAL_ERROR);
    *elementCount = 1;
    switch (attributeName) {
    case CUDNN_ATTR_ENGINEHEUR_RESULTS:
        *elementCount = MIN(requestedElementCount, VS_ENGINES);
        for (gint64 i = 0; i < *elementCount; i++)
            fill_engine(parts[i], i, vs_double_part(self, CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH));
        break;
    case CUDNN_ATTR_ENGINECFG_ENGINE:
        fill_engine(parts[0], engine_of(self),
                    vs_double_part(self, CUDNN_ATTR_ENGINE_OPERATION_GRAPH));
        break;
    case CUDNN_ATTR_ENGINE_NUMERICAL_NOTE:
        *(cudnnBackendNumericalNote_t *)arrayOfElements = CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC;
        *elementCount = engine_of(self) == VS_ENGINE_NONDETERMINISTIC;
        break;
    case CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE:
        *(cudnnBackendBehaviorNote_t *)arrayOfElements = CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION;
        *elementCount = engine_of(self) == VS_ENGINE_COMPILED;
        break;
    default:
        VS_RULE(attributeName == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE);
        *(int64_t *)arrayOfElements = VS_DOUBLE_WORKSPACE_BYTES;
    }
    return CUDNN_STATUS_SUCCESS;
}
