#include "engine/base/image.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

static void *allocate_pixels(int width, int height, gsize pixel_size, GError **error)
{
    void *pixels = g_try_malloc0_n((gsize)width * height, pixel_size);

    if (!pixels)
        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory for a picture of %dx%d"), width,
                height);
    return pixels;
}

VsImage *vs_image_new(int width, int height, GError **error)
{
    g_return_val_if_fail(width > 0 && height > 0, NULL);

    VsImage image = {width, height, allocate_pixels(width, height, 3, error)};

    return image.pixels ? g_atomic_rc_box_dup(sizeof image, &image) : NULL;
}

VsMask *vs_mask_new(int width, int height, GError **error)
{
    g_return_val_if_fail(width > 0 && height > 0, NULL);

    VsMask mask = {width, height, allocate_pixels(width, height, sizeof(guint32), error)};

    return mask.values ? g_atomic_rc_box_dup(sizeof mask, &mask) : NULL;
}

VsImage *vs_image_ref(VsImage *image)
{
    return g_atomic_rc_box_acquire(image);
}

static void clear_image(gpointer image)
{
    g_free(((VsImage *)image)->pixels);
}

void vs_image_unref(VsImage *image)
{
    g_atomic_rc_box_release_full(image, clear_image);
}

VsMask *vs_mask_ref(VsMask *mask)
{
    return g_atomic_rc_box_acquire(mask);
}

static void clear_mask(gpointer mask)
{
    g_free(((VsMask *)mask)->values);
}

void vs_mask_unref(VsMask *mask)
{
    g_atomic_rc_box_release_full(mask, clear_mask);
}

gboolean vs_size_parse(const char *text, VsSize *size, GError **error)
{
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", -1);
    guint64 width, height;

    if (g_strv_length(sides) != 2 ||
        !g_ascii_string_to_unsigned(sides[0], 10, 1, VS_IMAGE_MAX_SIDE, &width, NULL) ||
        !g_ascii_string_to_unsigned(sides[1], 10, 1, VS_IMAGE_MAX_SIDE, &height, NULL))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("“%s” is not a size: write WIDTHxHEIGHT, each from 1 to %d"), text,
                       VS_IMAGE_MAX_SIDE);
    *size = (VsSize){(int)width, (int)height};
    return TRUE;
}
