/* A oneDNN primitive together with its argument objects, so that running it creates nothing. */
#pragma once

#include "engine/backends/cpu/cpu.h"

typedef struct dnnl_memory_desc VsDnnlLayout;
typedef struct dnnl_primitive_attr VsDnnlAttributes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsDnnlLayout, dnnl_memory_desc_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsDnnlAttributes, dnnl_primitive_attr_destroy)

enum { VS_PRIMITIVE_MAX_ARGUMENTS = 5 };

typedef struct {
    dnnl_stream_t stream;
    dnnl_primitive_desc_t description;
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[VS_PRIMITIVE_MAX_ARGUMENTS]; /* the scratchpad is last */
    int count;
    gsize scratch_bytes;
} VsPrimitive;

gboolean vs_dnnl_check(dnnl_status_t status, GError **error);

/* Attributes under which scratch memory comes from the arena. With `add`, the result is added to
 * what the destination holds. */
VsDnnlAttributes *vs_dnnl_attributes(gboolean add);

/* Finishes a primitive whose description was just created with the result `created`. `arguments`
 * are DNNL_ARG numbers, and end with 0. Clear the primitive whatever the outcome. */
gboolean vs_primitive_init(VsPrimitive *primitive, const VsCpu *cpu, dnnl_status_t created,
                           const int *arguments, GError **error);
gboolean vs_primitive_init_reorder(VsPrimitive *primitive, const VsCpu *cpu,
                                   const VsDnnlLayout *from, const VsDnnlLayout *to,
                                   GError **error);
/* Arguments are left, right, result. `pitches` are those between the batch's matrices. */
gboolean vs_primitive_init_product(VsPrimitive *primitive, const VsCpu *cpu,
                                   const VsProduct *product, const gint64 pitches[3], gboolean add,
                                   GError **error);
void vs_primitive_clear(VsPrimitive *primitive);

const VsDnnlLayout *vs_primitive_layout(const VsPrimitive *primitive, int argument);
/* `data` follows the order of the arguments. */
dnnl_status_t vs_primitive_run(const VsPrimitive *primitive, void *const *data, void *scratch);
