/* PNGs that are made without visiting their pixels, which takes libpng about as long as a small
 * model needs for a picture. `synthetic` marks them as part of a translation. */
#pragma once

#include "engine/media/raster.h"

/* Pixels of one kind, in one row. */
typedef struct {
    guint32 index, length;
} VsRun;

/* `layout` has no samples. `runs` holds VsRun, which fill its rows in turn with `values[index]`. */
GBytes *vs_png_from_runs(const VsRaster *layout, const GArray *runs, const guint32 *values,
                         gboolean synthetic);

/* Zero unless the file begins as a PNG does. */
VsSize vs_png_size(GBytes *file);

/* The same compressed pixels, without the file's metadata. NULL unless it is a whole PNG with no
 * EXIF, which might turn it. */
GBytes *vs_png_strip(GBytes *file, gboolean synthetic);
