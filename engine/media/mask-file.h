/* Label maps in files, with their class values kept exactly. Errors are as for pictures. */
#pragma once

#include "engine/base/image.h"

typedef enum {
    VS_MASK_GREY,    /* levels of 1 to 16 bits; RGB with equal channels; a JPEG, as 0 and 255 */
    VS_MASK_PALETTE, /* indices */
    VS_MASK_COLOR,   /* 0xRRGGBB */
} VsMaskKind;

/* How a file holds its values. */
typedef struct {
    VsMaskKind kind;
    int palette_size;
    guint32 palette[256]; /* 0xRRGGBB */
} VsMaskFormat;

/* The colour in which a file of `format` shows `value`. */
guint32 vs_mask_color(const VsMaskFormat *format, guint32 value);

/* Upright, as EXIF says. `format` may be NULL. */
VsMask *vs_mask_read(const char *path, VsMaskFormat *format, GError **error);
/* The same for a mask that has no EXIF of its own, but lies as a picture of `orientation` does. */
VsMask *vs_mask_read_turned(const char *path, int orientation, VsMaskFormat *format,
                            GError **error);
/* A PNG that reads back as the same values. Without a `format` it is grey. Grey has 8 bits, or 16
 * if a value needs them. */
gboolean vs_mask_write(const VsMask *mask, const VsMaskFormat *format, const char *path,
                       GError **error);
