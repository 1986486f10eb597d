/* Numbers that wait their turn, the lowest key first. */
#pragma once

#include <glib.h>

typedef struct {
    double key;
    gint32 number;
} VsHeapEntry;

GArray *vs_heap_new(void);
void vs_heap_push(GArray *heap, double key, gint32 number);
/* FALSE if it is empty. */
gboolean vs_heap_pop(GArray *heap, VsHeapEntry *lowest);
