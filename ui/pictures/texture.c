#include "ui/pictures/texture.h"

#include <math.h>

static const float SHARP_PIXEL_SIZE = 4;

GdkTexture *vs_texture_from_image(const VsImage *image)
{
    gsize count = (gsize)image->width * (gsize)image->height;
    guint32 *pixels = g_new(guint32, count);
    for (gsize i = 0; i < count; i++) {
        const guint8 *rgb = image->pixels + 3 * i;
        pixels[i] = 0xff000000U | (guint32)rgb[0] << 16 | (guint32)rgb[1] << 8 | rgb[2];
    }
    return vs_texture_take_pixels(pixels, (VsSize){image->width, image->height});
}

GdkTexture *vs_texture_take_pixels(guint32 *pixels, VsSize size)
{
    gsize stride = (gsize)size.width * sizeof *pixels;
    g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, stride * (gsize)size.height);
    return gdk_memory_texture_new(size.width, size.height, GDK_MEMORY_DEFAULT, bytes, stride);
}

graphene_rect_t vs_rect_fit(VsSize shape, const graphene_rect_t *room)
{
    float scale = fminf(room->size.width / shape.width, room->size.height / shape.height);
    float width = roundf(shape.width * scale);
    float height = roundf(shape.height * scale);
    return GRAPHENE_RECT_INIT(room->origin.x + floorf((room->size.width - width) / 2),
                              room->origin.y + floorf((room->size.height - height) / 2), width,
                              height);
}

void vs_texture_snapshot(GdkTexture *texture, GtkWidget *widget, GtkSnapshot *snapshot,
                         const graphene_rect_t *bounds)
{
    /* A scaled texture is sampled in the snapshot's units, so those must be device pixels. */
    float scale = (float)gtk_widget_get_scale_factor(widget);
    graphene_rect_t device_bounds;
    graphene_rect_scale(bounds, scale, scale, &device_bounds);
    gboolean sharp = bounds->size.width >= SHARP_PIXEL_SIZE * (float)gdk_texture_get_width(texture);

    gtk_snapshot_save(snapshot);
    gtk_snapshot_scale(snapshot, 1 / scale, 1 / scale);
    gtk_snapshot_append_scaled_texture(
        snapshot, texture, sharp ? GSK_SCALING_FILTER_NEAREST : GSK_SCALING_FILTER_LINEAR,
        &device_bounds);
    gtk_snapshot_restore(snapshot);
}

void vs_snapshot_placeholder(GtkSnapshot *snapshot, const graphene_rect_t *bounds)
{
    gtk_snapshot_append_color(snapshot, &(GdkRGBA){0.5F, 0.5F, 0.5F, 0.15F}, bounds);
}
