/* Pictures as textures. Textures are made on worker threads, in the layout that every renderer
 * draws without converting it. */
#pragma once

#include <gtk/gtk.h>

#include "engine/base/image.h"

GdkTexture *vs_texture_from_image(const VsImage *image);
/* `pixels` are packed rows in Cairo's format: 0xAARRGGBB, premultiplied. */
GdkTexture *vs_texture_take_pixels(guint32 *pixels, VsSize size);

/* The largest rectangle of that shape in the middle of `room`. */
graphene_rect_t vs_rect_fit(VsSize shape, const graphene_rect_t *room);

/* Draws `texture` into `bounds`, showing single pixels sharply once they are large. */
void vs_texture_snapshot(GdkTexture *texture, GtkWidget *widget, GtkSnapshot *snapshot,
                         const graphene_rect_t *bounds);
/* Marks the place of a picture that is not there yet. */
void vs_snapshot_placeholder(GtkSnapshot *snapshot, const graphene_rect_t *bounds);
