/* Millimetres as colours. The scales are fixed, so that frames and runs can be compared. */
#pragma once

#include <gtk/gtk.h>

#include "engine/base/planes.h"

typedef enum { VS_SCALE_DEPTH, VS_SCALE_ERROR } VsDepthScale;

/* FALSE for what stands for no value, which is left clear. */
gboolean vs_depth_scale_has(VsDepthScale scale, float mm);
GdkTexture *vs_depth_scale_paint(VsDepthScale scale, const VsPlanes *mm);
GtkWidget *vs_depth_scale_legend_new(VsDepthScale scale);
