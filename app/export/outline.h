/* The regions of a mask as single rings, for formats that know neither holes nor runs. */
#pragma once

#include "app/export/legend.h"

typedef struct {
    double x, y; /* in pixels from the top left corner */
} VsVertex;

/* `ring` holds VsVertex, and lasts for the call. */
typedef void (*VsOutlineFunc)(guint32 value, const GArray *ring, gpointer data);

/* Calls `found` for each connected region. Its ring runs just inside the region's edge, and reaches
 * each hole through a slit between two columns of pixels. So it encloses the centres of exactly the
 * region's pixels, and also draws as those for a reader that rounds vertices down. */
gboolean vs_mask_outline(const VsLegendMask *mask, VsOutlineFunc found, gpointer data,
                         GError **error);
