#include "engine/backends/cuda/descriptors.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

gboolean vs_cudnn_check(cudnnStatus_t status, const char *call, GError **error)
{
    char detail[512] = "";

    if (status == CUDNN_STATUS_SUCCESS)
        return TRUE;
    cudnnGetLastErrorString(detail, sizeof detail);
    return vs_fail(error, VS_ERROR_DEVICE, _("%s failed: %s %s"), call, cudnnGetErrorString(status),
                   detail);
}

VsDescriptors vs_descriptors_new(void)
{
    return (VsDescriptors){g_ptr_array_new(), NULL};
}

void vs_descriptors_clear(VsDescriptors *descriptors)
{
    for (guint i = descriptors->made->len; i-- > 0;)
        cudnnBackendDestroyDescriptor(descriptors->made->pdata[i]);
    g_ptr_array_unref(descriptors->made);
    g_clear_error(&descriptors->error);
}

cudnnBackendDescriptor_t vs_describe(VsDescriptors *descriptors, cudnnBackendDescriptorType_t type,
                                     const VsField *fields)
{
    GError **error = &descriptors->error;
    cudnnBackendDescriptor_t descriptor = NULL;

    if (*error || !VS_CUDNN(error, cudnnBackendCreateDescriptor, type, &descriptor))
        return NULL;
    g_ptr_array_add(descriptors->made, descriptor);
    for (const VsField *field = fields; field && field->count >= 0; field++) {
        if (field->count > 0 && !VS_CUDNN(error, cudnnBackendSetAttribute, descriptor, field->name,
                                          field->type, field->count, field->values))
            return NULL;
    }
    return !fields || VS_CUDNN(error, cudnnBackendFinalize, descriptor) ? descriptor : NULL;
}

gint64 vs_descriptor_read(VsDescriptors *descriptors, cudnnBackendDescriptor_t descriptor,
                          VsField field)
{
    int64_t count = 0;

    if (descriptors->error ||
        !VS_CUDNN(&descriptors->error, cudnnBackendGetAttribute, descriptor, field.name, field.type,
                  field.count, &count, (void *)field.values))
        return 0;
    return MIN(count, field.count);
}
