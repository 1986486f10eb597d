#include "engine/base/error.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>
#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_decompress_struct jpeg; /* first, so that the callbacks can find the rest */
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    GError **error;
} Decoder;

static void on_error(j_common_ptr jpeg)
{
    Decoder *decoder = (Decoder *)jpeg;
    char message[JMSG_LENGTH_MAX];

    jpeg->err->format_message(jpeg, message);
    vs_fail(decoder->error, VS_ERROR_BAD_INPUT, _("The JPEG file is damaged (%s)"),
            jpeg->err->msg_code == JWRN_JPEG_EOF ? _("it is cut short") : message);
    longjmp(decoder->escape, 1);
}

/* Capture cards pad their frames with zeros. Anything else left over means that the decoder lost
 * its place. */
static gboolean skipped_only_padding(const struct jpeg_decompress_struct *jpeg)
{
    if (jpeg->input_scan_number == 0)
        return TRUE;

    /* The source stands at the marker that ended the skipping. */
    const guint8 *marker = jpeg->src->next_input_byte;

    return marker[-1] == 0 && marker[-2] == 0;
}

/* libjpeg only warns of damage, and would fill the rest of the picture with grey. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;

    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
        code == JWRN_NOT_SEQUENTIAL ||
        (code == JWRN_EXTRANEOUS_DATA && skipped_only_padding((j_decompress_ptr)jpeg)))
        return;
    on_error(jpeg);
}

/* Adobe's files, which are nearly all, store the absence of ink. */
static void convert_inks(VsRaster *raster, gboolean inverted)
{
    guint8 *samples = raster->samples;
    int flip = inverted ? 0 : 255;

    for (gsize i = 0; i < vs_raster_area(raster); i++) {
        int white = samples[i * 4 + 3] ^ flip;

        for (int c = 0; c < 3; c++)
            samples[i * 3 + c] = (guint8)(((samples[i * 4 + c] ^ flip) * white + 127) / 255);
    }
    raster->channels = 3;
}

static gboolean read_jpeg(j_decompress_ptr jpeg, GBytes *bytes, int side, VsRaster *raster,
                          GError **error)
{
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, G_MAXUINT16);
    jpeg_read_header(jpeg, TRUE);
    if (!vs_raster_check_size(jpeg->image_width, jpeg->image_height, error))
        return FALSE;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (!raster->orientation && marker->data_length > 6 && !memcmp(marker->data, "Exif", 4))
            raster->orientation = vs_exif_orientation(marker->data, marker->data_length);

    gboolean inks = jpeg->out_color_space == JCS_CMYK;
    guint longer = MAX(jpeg->image_width, jpeg->image_height);

    jpeg->out_color_space = inks ? JCS_CMYK : JCS_RGB;
    while (side > 0 && jpeg->scale_denom < 8 && longer / (2 * jpeg->scale_denom) >= (guint)side)
        jpeg->scale_denom *= 2;
    jpeg_start_decompress(jpeg);
    raster->size = (VsSize){(int)jpeg->output_width, (int)jpeg->output_height};
    raster->channels = jpeg->output_components;
    raster->sample_size = 1;
    raster->lossy = TRUE;
    if (!vs_raster_allocate(raster, error))
        return FALSE;
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row =
            raster->samples + (gsize)jpeg->output_scanline * jpeg->output_width * raster->channels;

        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (inks)
        convert_inks(raster, jpeg->saw_Adobe_marker);
    jpeg_finish_decompress(jpeg);
    return TRUE;
}

static gboolean try_reading(Decoder *decoder, GBytes *bytes, int side, VsRaster *raster)
{
    if (setjmp(decoder->escape))
        return FALSE;
    return read_jpeg(&decoder->jpeg, bytes, side, raster, decoder->error);
}

gboolean vs_jpeg_decode(GBytes *bytes, VsRasterRequest request, VsRaster *raster, GError **error)
{
    Decoder decoder = {.error = error};

    decoder.jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = on_error;
    decoder.errors.emit_message = on_message;

    gboolean done = try_reading(&decoder, bytes, request.side, raster);

    jpeg_destroy_decompress(&decoder.jpeg);
    return done;
}
