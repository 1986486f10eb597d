#include "app/jobs/even-sample.h"

GPtrArray *vs_even_sample(const GPtrArray *items, guint limit)
{
    const guint count = MIN(items->len, limit);
    GPtrArray *sample = g_ptr_array_sized_new(count);

    for (guint64 i = 0; i < count; i++)
        g_ptr_array_add(sample, items->pdata[i * items->len / count]);
    return sample;
}
