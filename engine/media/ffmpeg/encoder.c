#include "engine/base/error.h"
#include "engine/media/ffmpeg/parts.h"

#include <glib/gi18n-lib.h>
#include <libavutil/imgutils.h>
#include <math.h>

enum {
    TICKS = 120000, /* a second; all usual rates divide it, those of NTSC too */
    H264_SMALLEST = 16,
    H264_MOST_PIXELS = 4096 * 2304,
};

/* Generous, since what is looked at is fine texture. */
static const double bits_per_pixel = 0.4;

struct VsEncoder {
    AVFormatContext *file;
    AVCodecContext *codec;
    SwsContext *scaler;
    AVFrame *rgb, *frame;
    AVPacket *packet;
    gint64 last_start, last_length; /* in ticks */
};

static gboolean check(int code, GError **error)
{
    return code >= 0 ||
           vs_fail(error, VS_ERROR_FAILED, _("Cannot write the video: %s"), av_err2str(code));
}

/* H.264 plays everywhere, but has no odd sizes, and no place in WebM. */
static const AVCodec *choose_codec(const AVOutputFormat *format, VsSize size, GError **error)
{
    static const char *const formats[] = {"mp4", "mov", "matroska", "webm", NULL};

    if (!format || !g_strv_contains(formats, format->name)) {
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("Videos are written as .mp4, .mov, .mkv or .webm"));
        return NULL;
    }

    gboolean fits = size.width % 2 == 0 && size.height % 2 == 0 &&
                    MIN(size.width, size.height) >= H264_SMALLEST &&
                    size.width * size.height <= H264_MOST_PIXELS;
    const char *name = fits && !g_str_equal(format->name, "webm") ? "libopenh264" : "libvpx-vp9";
    const AVCodec *codec = avcodec_find_encoder_by_name(name);

    if (!fits && g_str_equal(format->name, "mov")) {
        vs_fail(error, VS_ERROR_INVALID_SETTING, _("A .mov file cannot hold %dx%d; name an .mp4"),
                size.width, size.height);
        return NULL;
    }
    if (!codec)
        vs_fail(error, VS_ERROR_FAILED, _("This FFmpeg has no %s encoder"), name);
    return codec;
}

static int open_codec(VsEncoder *encoder, VsSize size, double rate)
{
    AVCodecContext *codec = encoder->codec;
    AVDictionary *options = NULL;

    rate = CLAMP(rate, 1, 240);
    codec->width = size.width;
    codec->height = size.height;
    codec->sample_aspect_ratio = (AVRational){1, 1};
    codec->pix_fmt = AV_PIX_FMT_YUV420P;
    codec->colorspace = AVCOL_SPC_BT709;
    codec->color_range = AVCOL_RANGE_MPEG;
    codec->color_primaries = AVCOL_PRI_BT709;
    codec->color_trc = AVCOL_TRC_BT709;
    codec->time_base = (AVRational){1, TICKS};
    codec->framerate = av_d2q(rate, 60000);
    codec->gop_size = (int)ceil(2 * rate);
    codec->thread_count = 0;
    codec->bit_rate =
        (gint64)(MAX(size.width * size.height, 1 << 16) * MAX(rate, 25) * bits_per_pixel);
    codec->qmin = 8;
    codec->qmax = 24;
    if (encoder->file->oformat->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    av_dict_parse_string(&options,
                         codec->codec_id == AV_CODEC_ID_H264
                             ? "profile=high:allow_skip_frames=0"
                             : "deadline=realtime:cpu-used=6:row-mt=1:lag-in-frames=0",
                         "=", ":", 0);

    int code = avcodec_open2(codec, NULL, &options);

    av_dict_free(&options);
    return code;
}

static int open_file(VsEncoder *encoder, const char *draft, const char *comment)
{
    g_autofree char *address = g_strconcat("file:", draft, NULL);
    AVFormatContext *file = encoder->file;
    AVStream *stream = avformat_new_stream(file, NULL);

    if (!stream || avcodec_parameters_from_context(stream->codecpar, encoder->codec) < 0)
        return AVERROR(ENOMEM);
    stream->time_base = encoder->codec->time_base;
    stream->avg_frame_rate = encoder->codec->framerate;
    av_dict_set(&file->metadata, "comment", comment, 0);

    int code = avio_open(&file->pb, address, AVIO_FLAG_WRITE);

    return code < 0 ? code : avformat_write_header(file, NULL);
}

VsEncoder *vs_encoder_open(const char *name, const char *draft, VsSize size, double rate,
                           const char *comment, GError **error)
{
    const AVOutputFormat *format = av_guess_format(NULL, strrchr(name, '.'), NULL);
    const AVCodec *codec = choose_codec(format, size, error);

    if (!codec)
        return NULL;

    VsEncoder *encoder = g_new0(VsEncoder, 1);

    avformat_alloc_output_context2(&encoder->file, format, NULL, NULL);
    encoder->codec = avcodec_alloc_context3(codec);
    encoder->scaler = vs_scaler_new();
    encoder->rgb = av_frame_alloc();
    encoder->frame = av_frame_alloc();
    encoder->packet = av_packet_alloc();
    encoder->last_start = -1;
    if (!encoder->file || !encoder->codec || !encoder->scaler || !encoder->rgb || !encoder->frame ||
        !encoder->packet)
        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory"));
    else if (check(open_codec(encoder, size, rate), error) &&
             check(open_file(encoder, draft, comment), error))
        return encoder;
    vs_encoder_close(encoder);
    return NULL;
}

/* Neither encoder holds a frame back, so a packet is that of the last frame. */
static int pass_on(VsEncoder *encoder, const AVFrame *frame)
{
    AVPacket *packet = encoder->packet;
    int code = avcodec_send_frame(encoder->codec, frame);

    while (code >= 0 && (code = avcodec_receive_packet(encoder->codec, packet)) >= 0) {
        packet->duration = encoder->last_length;
        av_packet_rescale_ts(packet, encoder->codec->time_base,
                             encoder->file->streams[0]->time_base);
        code = av_interleaved_write_frame(encoder->file, packet);
    }
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF ? 0 : code;
}

static int convert(VsEncoder *encoder, const VsImage *image)
{
    const AVCodecContext *codec = encoder->codec;
    AVFrame *rgb = encoder->rgb, *frame = encoder->frame;

    av_frame_unref(rgb);
    av_frame_unref(frame);
    rgb->format = AV_PIX_FMT_RGB24;
    rgb->width = image->width;
    rgb->height = image->height;
    frame->format = codec->pix_fmt;
    frame->width = codec->width;
    frame->height = codec->height;
    frame->colorspace = codec->colorspace;
    frame->color_range = codec->color_range;
    frame->color_primaries = rgb->color_primaries = codec->color_primaries;
    frame->color_trc = rgb->color_trc = codec->color_trc;

    /* The scaler may read past a row, so it gets rows with room. */
    int code = av_frame_get_buffer(rgb, 0);

    if (code < 0)
        return code;
    av_image_copy_plane(rgb->data[0], rgb->linesize[0], image->pixels, image->width * 3,
                        image->width * 3, image->height);
    return sws_scale_frame(encoder->scaler, frame, rgb);
}

gboolean vs_encoder_write(VsEncoder *encoder, const VsImage *image, double start, double end,
                          GError **error)
{
    if (!check(convert(encoder, image), error))
        return FALSE;
    encoder->last_start = MAX(llround(start * TICKS), encoder->last_start + 1);
    encoder->last_length = MAX(llround(end * TICKS) - encoder->last_start, 1);
    encoder->frame->pts = encoder->last_start;
    encoder->frame->duration = encoder->last_length;
    return check(pass_on(encoder, encoder->frame), error);
}

gboolean vs_encoder_finish(VsEncoder *encoder, GError **error)
{
    return check(pass_on(encoder, NULL), error) && check(av_write_trailer(encoder->file), error) &&
           check(avio_closep(&encoder->file->pb), error);
}

void vs_encoder_close(VsEncoder *encoder)
{
    if (encoder->file)
        avio_closep(&encoder->file->pb);
    avformat_free_context(encoder->file);
    avcodec_free_context(&encoder->codec);
    sws_free_context(&encoder->scaler);
    av_frame_free(&encoder->rgb);
    av_frame_free(&encoder->frame);
    av_packet_free(&encoder->packet);
    g_free(encoder);
}
