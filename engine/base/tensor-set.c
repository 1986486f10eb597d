#include "engine/base/tensor-set.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static void tensor_free(gpointer data)
{
    VsTensor *tensor = data;

    g_free(tensor->name);
    g_free(tensor->data);
    g_free(tensor);
}

VsTensorSet *vs_tensor_set_new(void)
{
    VsTensorSet *set = g_new(VsTensorSet, 1);

    set->tensors = g_ptr_array_new_with_free_func(tensor_free);
    set->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    set->metadata = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return set;
}

void vs_tensor_set_free(VsTensorSet *set)
{
    g_hash_table_unref(set->metadata);
    g_hash_table_unref(set->by_name);
    g_ptr_array_unref(set->tensors);
    g_free(set);
}

VsTensor *vs_tensor_set_add(VsTensorSet *set, const char *name, int rank, const gint64 *dims,
                            GError **error)
{
    g_return_val_if_fail(rank >= 0 && rank <= VS_TENSOR_MAX_RANK, NULL);

    if (vs_tensor_set_find(set, name)) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The tensor “%s” appears twice"), name);
        return NULL;
    }

    VsTensor tensor = {.rank = rank, .count = 1};
    gboolean countable = TRUE;

    for (int axis = 0; axis < rank; axis++) {
        tensor.dims[axis] = dims[axis];
        countable &= g_size_checked_mul(&tensor.count, tensor.count, (gsize)dims[axis]);
    }
    tensor.data = countable ? g_try_new0(float, MAX(tensor.count, 1)) : NULL;
    if (!tensor.data) {
        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory for the tensor “%s”"), name);
        return NULL;
    }
    tensor.name = g_strdup(name);

    VsTensor *added = g_memdup2(&tensor, sizeof tensor);

    g_ptr_array_add(set->tensors, added);
    g_hash_table_insert(set->by_name, added->name, added);
    return added;
}

const VsTensor *vs_tensor_set_find(const VsTensorSet *set, const char *name)
{
    return g_hash_table_lookup(set->by_name, name);
}

void vs_tensor_set_put_text(VsTensorSet *set, const char *key, const char *text)
{
    g_hash_table_insert(set->metadata, g_strdup(key), g_strdup(text));
}

const char *vs_tensor_set_text(const VsTensorSet *set, const char *key)
{
    return g_hash_table_lookup(set->metadata, key);
}
