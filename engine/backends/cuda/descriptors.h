/* cuDNN's descriptors, made a whole one at a time and destroyed together. */
#pragma once

#include <cudnn.h>
#include <glib.h>

typedef struct {
    GPtrArray *made;
    GError *error; /* the first failure, after which nothing more is tried */
} VsDescriptors;

typedef struct {
    cudnnBackendAttributeName_t name;
    cudnnBackendAttributeType_t type;
    gint64 count; /* an attribute with none is left unset */
    const void *values;
} VsField;

#define VS_FIELDS(...)                                                                             \
    (const VsField[])                                                                              \
    {                                                                                              \
        __VA_ARGS__, {.count = -1}                                                                 \
    }
#define VS_FIELD(name, type, count, values) {CUDNN_ATTR_##name, CUDNN_TYPE_##type, count, values}

#define VS_CUDNN(error, function, ...) vs_cudnn_check(function(__VA_ARGS__), #function, error)
gboolean vs_cudnn_check(cudnnStatus_t status, const char *call, GError **error);

VsDescriptors vs_descriptors_new(void);
void vs_descriptors_clear(VsDescriptors *descriptors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsDescriptors, vs_descriptors_clear)

/* Creates, fills and finalises. Without `fields` it only creates, for cuDNN to fill. */
cudnnBackendDescriptor_t vs_describe(VsDescriptors *descriptors, cudnnBackendDescriptorType_t type,
                                     const VsField *fields);
/* Reads up to `field.count` values into `field.values`, and returns how many there were. */
gint64 vs_descriptor_read(VsDescriptors *descriptors, cudnnBackendDescriptor_t descriptor,
                          VsField field);
