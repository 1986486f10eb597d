/* Named float tensors with text metadata, in host memory: what a weight file holds.
 * Dimensions and element order are PyTorch's. */
#pragma once

#include <glib.h>

enum { VS_TENSOR_MAX_RANK = 6 };

typedef struct {
    char *name;
    int rank;
    gint64 dims[VS_TENSOR_MAX_RANK];
    gsize count;
    float *data;
} VsTensor;

typedef struct {
    GPtrArray *tensors;   /* VsTensor, in the order of adding */
    GHashTable *by_name;  /* name to VsTensor */
    GHashTable *metadata; /* text to text */
} VsTensorSet;

VsTensorSet *vs_tensor_set_new(void);
void vs_tensor_set_free(VsTensorSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTensorSet, vs_tensor_set_free)

/* Adds a tensor of zeros. Fails if the name is taken or the memory cannot be had. */
VsTensor *vs_tensor_set_add(VsTensorSet *set, const char *name, int rank, const gint64 *dims,
                            GError **error);
/* NULL if there is none. */
const VsTensor *vs_tensor_set_find(const VsTensorSet *set, const char *name);

void vs_tensor_set_put_text(VsTensorSet *set, const char *key, const char *text);
/* NULL if there is none. */
const char *vs_tensor_set_text(const VsTensorSet *set, const char *key);
