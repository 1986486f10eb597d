#include "engine/simulate/lumen/heap.h"

GArray *vs_heap_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(VsHeapEntry));
}

void vs_heap_push(GArray *heap, double key, gint32 number)
{
    VsHeapEntry entry = {key, number};
    guint place = g_array_append_val(heap, entry)->len - 1;
    VsHeapEntry *entries = (gpointer)heap->data;

    for (; place > 0 && entries[(place - 1) / 2].key > key; place = (place - 1) / 2)
        entries[place] = entries[(place - 1) / 2];
    entries[place] = entry;
}

gboolean vs_heap_pop(GArray *heap, VsHeapEntry *lowest)
{
    if (heap->len == 0)
        return FALSE;

    VsHeapEntry *entries = (gpointer)heap->data, last = entries[heap->len - 1];
    guint count = heap->len - 1, place = 0;

    *lowest = entries[0];
    for (guint child = 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && entries[child + 1].key < entries[child].key;
        if (entries[child].key >= last.key)
            break;
        entries[place] = entries[child];
    }
    entries[place] = last;
    g_array_set_size(heap, count);
    return TRUE;
}
