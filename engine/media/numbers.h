/* The types of number in weight files and in TIFF. */
#pragma once

#include <glib.h>

typedef struct {
    const char *safetensors_name;
    const char *storage_name; /* PyTorch's class for it */
    gsize size;
    /* Converts `count` numbers that lie `stride` numbers apart. They need not be aligned. */
    void (*convert)(const guint8 *numbers, gsize stride, gsize count, float *floats);
} VsNumberType;

/* By either name, or NULL. */
const VsNumberType *vs_number_type_find(const char *name);
