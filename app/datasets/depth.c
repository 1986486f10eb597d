#include "app/datasets/depth.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

gboolean vs_depth_lies_sideways(VsSize size, const VsFrame *frame)
{
    return size.width != size.height && size.width == frame->size.height &&
           size.height == frame->size.width;
}

gboolean vs_frame_read_depth_raster(const VsFrame *frame, VsRaster *raster, GError **error)
{
    if (!vs_raster_read(frame->depth_path, (VsRasterRequest){.exact = TRUE}, raster, error))
        return FALSE;
    if (raster->orientation <= 1 && vs_depth_lies_sideways(raster->size, frame)) {
        g_autoptr(VsImage) image =
            vs_image_read_turned(frame->image_path, &raster->orientation, error);

        if (!image)
            return FALSE;
    }
    return vs_raster_turn(raster, error);
}

VsPlanes *vs_frame_read_depth(const VsFrame *frame, GError **error)
{
    g_auto(VsRaster) raster = {0};

    if (frame->dataset->depth_unit_mm <= 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("The unit of %s is unknown. Give it as depth_unit_mm in a camera.json"),
                vs_file_label(frame->depth_path));
        return NULL;
    }
    if (!vs_frame_read_depth_raster(frame, &raster, error))
        return NULL;

    const guint32 highest = raster.sample_size == 1 ? G_MAXUINT8 : G_MAXUINT16;
    VsPlanes *depth = vs_planes_new(raster.size, 1);

    for (gsize i = 0; i < vs_raster_area(&raster); i++) {
        const guint32 value = vs_raster_get(&raster, i * raster.channels);

        depth->values[i] = value < highest ? (float)(value * frame->dataset->depth_unit_mm) : 0.0F;
    }
    return depth;
}
