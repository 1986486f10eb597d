#include "engine/media/image-file.h"

#include "engine/base/file.h"
#include "engine/base/resize.h"
#include "engine/media/raster.h"

#include <string.h>

static VsImage *lay_over_black(const VsRaster *raster, GError **error)
{
    VsImage *image = vs_image_new(raster->size.width, raster->size.height, error);

    if (!image)
        return NULL;
    if (raster->channels == 3) {
        memcpy(image->pixels, raster->samples, vs_raster_area(raster) * 3);
        return image;
    }
    for (gsize i = 0; i < vs_raster_area(raster); i++) {
        const guint8 *pixel = raster->samples + i * 4;

        for (int c = 0; c < 3; c++)
            image->pixels[i * 3 + c] = (guint8)((pixel[c] * pixel[3] + 127) / 255);
    }
    return image;
}

VsImage *vs_raster_to_image(VsRaster *raster, GError **error)
{
    return vs_raster_turn(raster, error) ? lay_over_black(raster, error) : NULL;
}

static VsImage *read_image(const char *path, int side, int *orientation, GError **error)
{
    g_auto(VsRaster) raster = {0};

    if (!vs_raster_read(path, (VsRasterRequest){.side = side}, &raster, error))
        return NULL;

    VsImage *image = vs_raster_to_image(&raster, error);

    if (!image)
        vs_file_blame(path, error);
    if (orientation)
        *orientation = MAX(raster.orientation, 1);
    return image;
}

VsImage *vs_image_read(const char *path, GError **error)
{
    return read_image(path, 0, NULL, error);
}

VsImage *vs_image_read_turned(const char *path, int *orientation, GError **error)
{
    return read_image(path, 0, orientation, error);
}

VsImage *vs_image_read_reduced(const char *path, int side, GError **error)
{
    g_return_val_if_fail(side > 0, NULL);

    g_autoptr(VsImage) image = read_image(path, side, NULL, error);

    if (!image || MAX(image->width, image->height) <= side)
        return g_steal_pointer(&image);

    int longer = MAX(image->width, image->height);
    int width = (image->width * side + longer / 2) / longer;
    int height = (image->height * side + longer / 2) / longer;

    return vs_image_resize(image, NULL, (VsSize){MAX(width, 1), MAX(height, 1)}, error);
}

VsRaster vs_image_as_raster(const VsImage *image)
{
    return (VsRaster){.size = {image->width, image->height},
                      .channels = 3,
                      .sample_size = 1,
                      .samples = image->pixels};
}

gboolean vs_image_write(const VsImage *image, const char *path, GError **error)
{
    VsRaster raster = vs_image_as_raster(image);

    return vs_raster_write(&raster, path, error);
}

const char *const *vs_translation_text(gboolean of_patient)
{
    static const char *const warning[] = {"Warning", VS_PATIENT_NOTICE, NULL};

    return of_patient ? warning : NULL;
}

gboolean vs_image_write_synthetic(const VsImage *image, const char *const *text, const char *path,
                                  GError **error)
{
    VsRaster raster = vs_image_as_raster(image);

    return vs_raster_write_synthetic(&raster, text, path, error);
}

gboolean vs_grey16_write(const guint16 *values, VsSize size, const char *path, GError **error)
{
    g_auto(VsRaster) raster = {.size = size, .channels = 1, .sample_size = 2};

    if (!vs_raster_allocate(&raster, error))
        return FALSE;
    for (gsize i = 0; i < vs_raster_area(&raster); i++)
        vs_raster_put(&raster, i, values[i]);
    return vs_raster_write(&raster, path, error);
}
