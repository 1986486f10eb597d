#include "engine/train/rewind.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

/* A run that averages its generator saves the average as its model. */
static const VsTensor *find_earlier(const VsTensorSet *checkpoint, const char *key)
{
    g_autofree char *average = g_strconcat("G_average.", key, NULL);
    g_autofree char *plain = g_strconcat("G.", key, NULL);
    const VsTensor *tensor = vs_tensor_set_find(checkpoint, average);

    return tensor ? tensor : vs_tensor_set_find(checkpoint, plain);
}

gboolean vs_model_rewind(VsTensorSet *model, const VsTensorSet *checkpoint, GError **error)
{
    for (guint i = 0; i < model->tensors->len; i++) {
        VsTensor *tensor = model->tensors->pdata[i];
        const VsTensor *earlier = find_earlier(checkpoint, tensor->name);

        if (earlier && earlier->count == tensor->count)
            memcpy(tensor->data, earlier->data, tensor->count * sizeof(float));
        else if (!g_str_has_suffix(tensor->name, ".filt")) /* those are fixed */
            return vs_fail(error, VS_ERROR_BAD_INPUT, _("The checkpoint is of another model"));
    }
    return TRUE;
}
