#include "engine/base/error.h"
#include "engine/media/ffmpeg/parts.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

/* Formats that hold their own video. Playlists and their kin would open whatever they name. */
static const char containers[] = "asf,avi,dv,flv,h264,hevc,ivf,m4v,matroska,mov,mpeg,mpegts,"
                                 "mpegvideo,mxf,nut,ogg,yuv4mpegpipe";

static gboolean open_file(VsInput *input, const char *path, GError **error)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s", g_strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s",
                       S_ISREG(status.st_mode) ? _("The file is empty") : _("This is not a file"));

    /* With the prefix, a name such as "http:x" or "12:30.mp4" stays a file's name. */
    g_autofree char *address = g_strconcat("file:", path, NULL);
    AVDictionary *options = NULL;

    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", containers, 0);

    int code = avformat_open_input(&input->file, address, NULL, &options);

    av_dict_free(&options);
    if (code >= 0)
        code = avformat_find_stream_info(input->file, NULL);
    if (code == AVERROR(EACCES) || code == AVERROR(EIO))
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s", g_strerror(-code));
    if (code == AVERROR(EINVAL))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This is no video, or a playlist or another format that is not read"));
    return code >= 0 || vs_fail(error, VS_ERROR_BAD_INPUT,
                                _("This is no video, or it is damaged or cut short before its "
                                  "table of frames"));
}

gboolean vs_input_open(VsInput *input, const char *path, GError **error)
{
    if (!open_file(input, path, error))
        return FALSE;

    int index = av_find_best_stream(input->file, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);

    if (index < 0 || input->file->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The file holds no video"));
    input->stream = input->file->streams[index];

    const AVCodecParameters *kind = input->stream->codecpar;
    const AVCodec *codec = avcodec_find_decoder(kind->codec_id);

    if (!vs_raster_check_size(kind->width, kind->height, error))
        return FALSE;
    input->codec = avcodec_alloc_context3(codec);
    input->packet = av_packet_alloc();
    input->frame = av_frame_alloc();
    input->newest = G_MININT64;
    if (!input->codec || !input->packet || !input->frame ||
        avcodec_parameters_to_context(input->codec, kind) < 0)
        return vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory"));
    input->codec->pkt_timebase = input->stream->time_base;
    input->codec->max_pixels = VS_IMAGE_MAX_PIXELS;
    input->codec->thread_count = 0;
    return avcodec_open2(input->codec, codec, NULL) >= 0 ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("The video’s codec (%s) cannot be decoded"),
                   avcodec_get_name(kind->codec_id));
}

void vs_input_close(VsInput *input)
{
    av_frame_free(&input->frame);
    av_packet_free(&input->packet);
    avcodec_free_context(&input->codec);
    avformat_close_input(&input->file);
}

static gboolean feed(VsInput *input, gint64 wanted)
{
    AVPacket *packet = input->packet;

    do {
        av_packet_unref(packet);
        if (av_read_frame(input->file, packet) < 0)
            return avcodec_send_packet(input->codec, NULL) != AVERROR_EOF;
    } while (packet->stream_index != input->stream->index || packet->size == 0);
    input->newest = MAX(input->newest, packet->pts);
    input->codec->skip_frame = packet->pts < wanted ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    input->damage_lasts |= avcodec_send_packet(input->codec, packet) < 0;
    return TRUE;
}

/* Decoders paint over damage, and the frames that follow inherit the smear without a flag. */
static void track_damage(VsInput *input)
{
    const AVFrame *frame = input->frame;
    gboolean damaged = frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;

    if (frame->flags & AV_FRAME_FLAG_KEY || frame->pict_type == AV_PICTURE_TYPE_I)
        input->damage_lasts = FALSE;
    input->damage_lasts |= damaged && frame->pict_type != AV_PICTURE_TYPE_B;
    input->spoilt = damaged || input->damage_lasts;
}

gboolean vs_input_next(VsInput *input, gint64 wanted)
{
    /* More than a decoder has frames under way, each of which may be damaged. */
    enum { MOST_FAILURES = 100 };

    for (int failures = 0; failures < MOST_FAILURES;) {
        int code = avcodec_receive_frame(input->codec, input->frame);

        if (code >= 0) {
            track_damage(input);
            return TRUE;
        }
        if (code == AVERROR_EOF || (code == AVERROR(EAGAIN) && !feed(input, wanted)))
            return FALSE;
        input->damage_lasts |= code != AVERROR(EAGAIN);
        failures = code == AVERROR(EAGAIN) ? 0 : failures + 1;
    }
    return FALSE;
}
