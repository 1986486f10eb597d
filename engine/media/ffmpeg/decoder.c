#include "engine/base/error.h"
#include "engine/media/ffmpeg/parts.h"

#include <glib/gi18n-lib.h>
#include <libavutil/imgutils.h>

struct VsDecoder {
    const VsVideo *video;
    VsInput input;
    SwsContext *scaler;
    AVFrame *rgb;
    /* The stamp, or else the number, of the frame that `input` holds; G_MAXINT64 past the last. */
    gint64 held;
    gint64 asked; /* likewise, of the last frame asked for */
    gboolean seeks;
};

static gboolean rewind_input(VsDecoder *decoder, GError **error)
{
    vs_input_close(&decoder->input);
    decoder->held = decoder->video->stamps->len > 0 ? G_MININT64 : -1;
    decoder->asked = G_MININT64;
    if (vs_input_open(&decoder->input, decoder->video->path, error))
        return TRUE;
    vs_input_close(&decoder->input);
    return FALSE;
}

VsDecoder *vs_decoder_open(const VsVideo *video, GError **error)
{
    VsDecoder *decoder = g_new0(VsDecoder, 1);

    decoder->video = video;
    decoder->scaler = vs_scaler_new();
    decoder->rgb = av_frame_alloc();
    decoder->seeks = video->keys->len > 0;
    if (!decoder->scaler || !decoder->rgb)
        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory"));
    else if (rewind_input(decoder, error))
        return decoder;
    vs_decoder_close(decoder);
    return NULL;
}

void vs_decoder_close(VsDecoder *decoder)
{
    vs_input_close(&decoder->input);
    sws_free_context(&decoder->scaler);
    av_frame_free(&decoder->rgb);
    g_free(decoder);
}

static gint64 key_before(const GArray *keys, gint64 stamp)
{
    guint low = 0, high = keys->len;

    while (high - low > 1) {
        guint middle = (low + high) / 2;

        *(g_array_index(keys, gint64, middle) <= stamp ? &low : &high) = middle;
    }
    return g_array_index(keys, gint64, low);
}

static void decode_until(VsDecoder *decoder, gint64 wanted)
{
    gboolean stamped = decoder->video->stamps->len > 0;

    while (decoder->held < wanted) {
        if (!vs_input_next(&decoder->input, stamped ? wanted : G_MININT64))
            decoder->held = G_MAXINT64;
        else
            decoder->held = stamped ? decoder->input.frame->pts : decoder->held + 1;
    }
    decoder->asked = wanted;
}

static gboolean seek_to(VsDecoder *decoder, gint64 key, gint64 wanted)
{
    VsInput *input = &decoder->input;

    if (av_seek_frame(input->file, input->stream->index, key, AVSEEK_FLAG_BACKWARD) < 0)
        return FALSE;
    avcodec_flush_buffers(input->codec);
    input->damage_lasts = FALSE;
    input->newest = decoder->held = G_MININT64;
    decode_until(decoder, wanted);
    return decoder->held == wanted;
}

static gboolean go_to(VsDecoder *decoder, gint64 wanted, GError **error)
{
    const GArray *keys = decoder->video->keys;
    gboolean afresh = wanted < decoder->asked || !decoder->input.file;
    gint64 key = decoder->seeks ? key_before(keys, wanted) : 0;

    if (decoder->seeks && decoder->input.file && key > g_array_index(keys, gint64, 0) &&
        (afresh || key > decoder->input.newest)) {
        if (seek_to(decoder, key, wanted))
            return TRUE;
        /* Some files mark frames as keys at which decoding cannot start. */
        decoder->seeks = FALSE;
        afresh = TRUE;
    }
    if (afresh && !rewind_input(decoder, error))
        return FALSE;
    decode_until(decoder, wanted);
    return TRUE;
}

/* The two fields are different moments, so one of them makes the picture. */
static void keep_one_field(AVFrame *frame)
{
    if (frame->flags & AV_FRAME_FLAG_INTERLACED && frame->height >= 4) {
        frame->height /= 2;
        for (int plane = 0; plane < 4; plane++)
            frame->linesize[plane] *= 2;
    }
    frame->flags &= ~AV_FRAME_FLAG_INTERLACED;
}

static int convert(VsDecoder *decoder, VsRaster *raster)
{
    AVFrame *frame = decoder->input.frame, *rgb = decoder->rgb;
    gboolean wide = frame->color_primaries == AVCOL_PRI_BT2020;

    keep_one_field(frame);
    av_frame_unref(rgb);
    rgb->format = AV_PIX_FMT_RGB24;
    rgb->width = raster->size.width;
    rgb->height = raster->size.height;
    /* Ordinary gamuts are taken as they are, as players do. Wide ones, with HDR, are mapped. */
    if (!wide) {
        frame->color_primaries = AVCOL_PRI_BT709;
        frame->color_trc = AVCOL_TRC_BT709;
    }
    if (frame->colorspace == AVCOL_SPC_RESERVED)
        frame->colorspace = AVCOL_SPC_UNSPECIFIED;
    rgb->color_primaries = AVCOL_PRI_BT709;
    rgb->color_trc = AVCOL_TRC_BT709;

    int code = sws_scale_frame(decoder->scaler, rgb, frame);

    if (code >= 0)
        av_image_copy_plane(raster->samples, rgb->width * 3, rgb->data[0], rgb->linesize[0],
                            rgb->width * 3, rgb->height);
    return code;
}

gboolean vs_decoder_read(VsDecoder *decoder, guint number, VsRaster *raster, GError **error)
{
    const GArray *stamps = decoder->video->stamps;
    gint64 wanted = stamps->len > 0 ? g_array_index(stamps, gint64, number) : number;

    if (!go_to(decoder, wanted, error))
        return FALSE;
    if (decoder->held != wanted || decoder->input.spoilt)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("Frame %u is damaged"), number);

    int code = convert(decoder, raster);

    return code >= 0 ||
           vs_fail(error, code == AVERROR(ENOMEM) ? VS_ERROR_NO_MEMORY : VS_ERROR_BAD_INPUT,
                   _("The video’s colours cannot be converted (%s)"), av_err2str(code));
}
