/* A frame's thumbnail in a grid or filmstrip. It is read only once it comes into view. */
#pragma once

#include <gtk/gtk.h>

#include "ui/model/frame-list.h"

#define VS_TYPE_FRAME_TILE (vs_frame_tile_get_type())
G_DECLARE_FINAL_TYPE(VsFrameTile, vs_frame_tile, VS, FRAME_TILE, GtkWidget)

/* Makes tiles for a list of VsFrameItem. They follow the boolean property "show-masks" of
 * `options`, unless that is NULL; it must outlive the list's view. */
GtkListItemFactory *vs_frame_tile_factory_new(GObject *options);

VsFrameItem *vs_frame_tile_get_item(VsFrameTile *self);
/* For a list that puts tiles into cells of its own. `item` may be NULL. */
void vs_frame_tile_set_item(VsFrameTile *self, VsFrameItem *item);
/* Whether all that it should show has been read. */
gboolean vs_frame_tile_is_loaded(VsFrameTile *self);
