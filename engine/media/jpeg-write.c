#include "engine/media/jpeg-write.h"

#include "engine/base/error.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

enum { QUALITY = 95 };

typedef struct {
    struct jpeg_compress_struct jpeg; /* first, so that the callback can find the rest */
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    char message[JMSG_LENGTH_MAX];
} Encoder;

static void on_error(j_common_ptr jpeg)
{
    Encoder *encoder = (Encoder *)jpeg;

    jpeg->err->format_message(jpeg, encoder->message);
    longjmp(encoder->escape, 1);
}

static void compress(j_compress_ptr jpeg, const VsImage *image, const char *comment, FILE *stream)
{
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = image->width;
    jpeg->image_height = image->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    if (comment)
        jpeg_write_marker(jpeg, JPEG_COM, (const JOCTET *)comment, strlen(comment));
    for (gsize y = 0; y < (gsize)image->height; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){image->pixels + y * image->width * 3}, 1);
    jpeg_finish_compress(jpeg);
}

static gboolean try_compressing(Encoder *encoder, const VsImage *image, const char *comment,
                                FILE *stream, GError **error)
{
    encoder->jpeg.err = jpeg_std_error(&encoder->errors);
    encoder->errors.error_exit = on_error;
    if (setjmp(encoder->escape))
        return vs_fail(error, VS_ERROR_FAILED, "%s", encoder->message);
    compress(&encoder->jpeg, image, comment, stream);
    return TRUE;
}

GBytes *vs_jpeg_encode(const VsImage *image, const char *comment, GError **error)
{
    Encoder encoder = {0};
    char *file = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&file, &size);

    g_assert(stream);

    gboolean done = try_compressing(&encoder, image, comment, stream, error);

    jpeg_destroy_compress(&encoder.jpeg);
    (void)fclose(stream);

    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(file, size, free, file);

    return done ? g_steal_pointer(&bytes) : NULL;
}
