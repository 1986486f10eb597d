#include "app/distortion/maps.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/base/planes.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static const char *const signal_names[] = {"combined", "segmenter", "features", "structure"};
G_STATIC_ASSERT(G_N_ELEMENTS(signal_names) == VS_SIGNAL_COUNT);

const char *vs_signal_name(VsSignal signal)
{
    return signal_names[signal];
}

gboolean vs_signal_parse(const char *name, VsSignal *signal, GError **error)
{
    for (*signal = 0; *signal < VS_SIGNAL_COUNT; (*signal)++)
        if (g_ascii_strcasecmp(name, signal_names[*signal]) == 0)
            return TRUE;
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("The signal is combined, segmenter, features or structure, not “%s”"),
                   vs_file_label(name));
}

gboolean vs_threshold_parse(const char *text, const char *option, float *threshold, GError **error)
{
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);

    if (end == text || *end || !(number > 0 && number <= 1))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("%s takes a number above 0 and up to 1, such as 0.5, not “%s”"), option,
                       vs_file_label(text));
    *threshold = (float)number;
    return TRUE;
}

double vs_level_digits(double level)
{
    return round(level * 1e7) / 1e7;
}

guint8 vs_threshold_level(float threshold)
{
    /* 0.2F is a little above a fifth, which is level 51 exactly. */
    return (guint8)CLAMP(ceilf(threshold * 255 - 1e-3F), 1, 255);
}

static gsize area_of(VsSize size)
{
    return (gsize)size.width * size.height;
}

GBytes *vs_maps_encode(const VsDistortion *distortion, GError **error)
{
    const guint area = area_of(distortion->size);
    g_autoptr(GByteArray) stack = g_byte_array_new();

    g_byte_array_append(stack, distortion->labels, area);
    g_byte_array_append(stack, distortion->looks, area);
    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        if (distortion->maps[signal])
            g_byte_array_append(stack, distortion->maps[signal], area);

    const VsRaster raster = {
        .size = {distortion->size.width, (int)stack->len / distortion->size.width},
        .channels = 1,
        .sample_size = 1,
        .samples = stack->data};
    return vs_png_encode(&raster, error);
}

VsDistortion *vs_maps_decode(GBytes *bytes, guint signals, GError **error)
{
    const int planes = 2 + __builtin_popcount(signals);
    g_auto(VsRaster) raster = {0};

    if (!vs_png_decode(bytes, (VsRasterRequest){.exact = TRUE}, &raster, error))
        return NULL;
    if (vs_raster_pixel_size(&raster) != 1 || raster.size.height % planes != 0) {
        vs_fail(error, VS_ERROR_BAD_INPUT, _("These are not a frame's distortion maps"));
        return NULL;
    }

    VsDistortion *distortion =
        vs_distortion_new((VsSize){raster.size.width, raster.size.height / planes});
    const gsize area = area_of(distortion->size);
    gsize plane = 0;

    distortion->labels = g_memdup2(raster.samples + area * plane++, area);
    distortion->looks = g_memdup2(raster.samples + area * plane++, area);
    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        if (signals & 1U << signal)
            distortion->maps[signal] = g_memdup2(raster.samples + area * plane++, area);
    return distortion;
}

guint8 *vs_map_enlarge(const VsDistortion *distortion, VsSignal signal, VsSize size)
{
    g_autoptr(VsPlanes) small = vs_planes_new(distortion->size, 1);

    for (gsize i = 0; i < vs_planes_pixels(small); i++)
        small->values[i] = distortion->maps[signal][i];

    g_autoptr(VsPlanes) large = vs_planes_resize(small, size);
    guint8 *levels = g_malloc(area_of(size));

    for (gsize i = 0; i < area_of(size); i++)
        levels[i] = (guint8)(large->values[i] + 0.5F);
    return levels;
}
