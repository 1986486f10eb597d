/* Pictures and label maps in host memory. Both are reference counted, and never change once they
 * are shared, so any thread may read them. */
#pragma once

#include <glib.h>

/* Larger pictures are not read. */
enum { VS_IMAGE_MAX_SIDE = 32768, VS_IMAGE_MAX_PIXELS = 8192 * 8192 };

typedef struct {
    int width, height;
} VsSize;

typedef struct {
    int x, y, width, height;
} VsBox;

/* 8-bit RGB, rows packed without gaps. */
typedef struct {
    int width, height;
    guint8 *pixels;
} VsImage;

/* One class value per pixel: a grey level, a palette index, or a colour as 0xRRGGBB. */
typedef struct {
    int width, height;
    guint32 *values;
} VsMask;

/* Both start as zeros, and fail with VS_ERROR_NO_MEMORY. */
VsImage *vs_image_new(int width, int height, GError **error);
VsMask *vs_mask_new(int width, int height, GError **error);

VsImage *vs_image_ref(VsImage *image);
void vs_image_unref(VsImage *image);
VsMask *vs_mask_ref(VsMask *mask);
void vs_mask_unref(VsMask *mask);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsImage, vs_image_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsMask, vs_mask_unref)

/* Reads "WIDTHxHEIGHT". Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_size_parse(const char *text, VsSize *size, GError **error);
