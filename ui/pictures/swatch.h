/* A dot in a class's colour. */
#pragma once

#include <gtk/gtk.h>

#include "app/datasets/dataset.h"

#define VS_TYPE_SWATCH (vs_swatch_get_type())
G_DECLARE_FINAL_TYPE(VsSwatch, vs_swatch, VS, SWATCH, GtkDrawingArea)

/* Draws nothing for NULL or an ignored class, as overlays do. */
void vs_swatch_set_class(VsSwatch *self, const VsClass *class);
