/* Finds a video's frames and their times. Most containers stamp each frame, and then nothing need
 * be decoded. In the others, frames can only be counted as they are decoded. */
#include "engine/base/error.h"
#include "engine/media/ffmpeg/parts.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* In seconds: a longer step in a broadcast format is a new clock, where recordings were joined. */
static const double longest_step = 10;

typedef struct {
    VsVideo *video;
    VsVideoProgress progress;
    gpointer data;
    GArray *times;
    double last_length; /* in seconds; 0 if the file does not say */
} Index;

static gboolean may_go_on(const Index *index, const VsInput *input, guint frames, GError **error)
{
    if (frames > VS_VIDEO_MAX_FRAMES)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("The video has more than the limit of %d frames"), VS_VIDEO_MAX_FRAMES);
    return !index->progress || index->progress(avio_tell(input->file->pb), index->data, error);
}

static int compare_stamps(gconstpointer a, gconstpointer b)
{
    gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;

    return (first > second) - (first < second);
}

static gboolean has_a_packet_a_frame(const VsInput *input)
{
    const AVCodecParameters *kind = input->stream->codecpar;
    gboolean fields = kind->field_order > AV_FIELD_PROGRESSIVE &&
                      (kind->codec_id == AV_CODEC_ID_H264 || kind->codec_id == AV_CODEC_ID_HEVC);

    return !fields && !(input->file->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS));
}

static gboolean falls_short(const VsInput *input, gint64 packets, double end)
{
    const AVFormatContext *file = input->file;

    if (g_str_has_prefix(file->iformat->name, "mov"))
        return packets < avformat_index_get_entries_count(input->stream);
    if (g_str_equal(file->iformat->name, "avi"))
        return end + 0.5 < (double)input->stream->nb_frames * av_q2d(input->stream->time_base);
    return file->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
           end + 0.5 < (double)file->duration / AV_TIME_BASE;
}

static gboolean read_stamps(Index *index, VsInput *input, GError **error)
{
    VsVideo *video = index->video;
    AVPacket *packet = input->packet;
    gint64 packets = 0, latest = G_MININT64;
    double end = 0;

    for (; av_read_frame(input->file, packet) >= 0; av_packet_unref(packet)) {
        double tick = av_q2d(input->file->streams[packet->stream_index]->time_base);

        end = MAX(end, ((double)MAX(packet->pts, packet->dts) + (double)packet->duration) * tick);
        if (packet->stream_index != input->stream->index)
            continue;
        packets++;
        video->cut_short |= (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (packet->flags & AV_PKT_FLAG_KEY)
            g_array_append_val(video->keys, packet->pts);
        if (video->keys->len == 0 || packet->size == 0 ||
            packet->flags & (AV_PKT_FLAG_CORRUPT | AV_PKT_FLAG_DISCARD))
            continue;
        g_array_append_val(video->stamps, packet->pts);
        if (packet->pts > latest) {
            latest = packet->pts;
            index->last_length = (double)packet->duration * tick;
        }
        if (!may_go_on(index, input, video->stamps->len, error))
            return FALSE;
    }
    video->cut_short |= falls_short(input, packets, end);
    g_array_sort(video->stamps, compare_stamps);
    g_array_sort(video->keys, compare_stamps);
    return TRUE;
}

static gboolean time_by_stamps(Index *index, double tick)
{
    const GArray *stamps = index->video->stamps;
    const gint64 *all = (const gint64 *)stamps->data;

    for (guint i = 0; i < stamps->len; i++) {
        double time = ((double)all[i] - (double)all[0]) * tick;

        if (all[i] == AV_NOPTS_VALUE || (i > 0 && all[i] == all[i - 1]))
            return FALSE;
        g_array_append_val(index->times, time);
    }
    return stamps->len > 0;
}

static double usual_length(const VsInput *input)
{
    AVRational rate = av_guess_frame_rate(input->file, input->stream, NULL);

    return rate.num > 0 && rate.den > 0 ? 1 / av_q2d(rate) : 1.0 / 25;
}

static gboolean time_by_decoding(Index *index, GError **error)
{
    g_auto(VsInput) input = {0};
    gint64 before = AV_NOPTS_VALUE;
    double time = 0;

    g_array_set_size(index->times, 0);
    g_array_set_size(index->video->stamps, 0);
    g_array_set_size(index->video->keys, 0);
    if (!vs_input_open(&input, index->video->path, error))
        return FALSE;
    index->last_length = usual_length(&input);
    while (vs_input_next(&input, G_MININT64)) {
        gint64 stamp = input.frame->best_effort_timestamp;
        double step = ((double)stamp - (double)before) * av_q2d(input.stream->time_base);

        if (before == AV_NOPTS_VALUE || step <= 0 ||
            (step > longest_step && input.file->iformat->flags & AVFMT_TS_DISCONT))
            step = index->last_length;
        time += index->times->len > 0 ? step : 0;
        before = stamp;
        g_array_append_val(index->times, time);
        if (!may_go_on(index, &input, index->times->len, error))
            return FALSE;
    }
    return TRUE;
}

/* As EXIF numbers them. A player turns by quarters, whatever the angle. */
static int find_orientation(const VsInput *input)
{
    const AVCodecParameters *kind = input->stream->codecpar;
    const AVPacketSideData *of_stream = av_packet_side_data_get(
        kind->coded_side_data, kind->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const AVFrameSideData *of_frame =
        av_frame_get_side_data(input->frame, AV_FRAME_DATA_DISPLAYMATRIX);

    if (!of_stream && !of_frame)
        return 1;

    const gint32 *matrix = (const gint32 *)(of_stream ? of_stream->data : of_frame->data);

    if (llabs(matrix[1]) > llabs(matrix[0]))
        return matrix[1] > 0 ? 5 + (matrix[3] < 0) : 7 + (matrix[3] > 0);
    return matrix[0] < 0 ? 2 + (matrix[4] < 0) : 1 + 3 * (matrix[4] < 0);
}

static gboolean describe(VsVideo *video, GError **error)
{
    g_auto(VsInput) input = {0};

    if (!vs_input_open(&input, video->path, error))
        return FALSE;
    if (!vs_input_next(&input, G_MININT64))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("No frame of the video can be decoded"));

    AVFrame *frame = input.frame;
    AVRational aspect = av_guess_sample_aspect_ratio(input.file, input.stream, frame);
    double stretched = aspect.num > 0 ? round(frame->width * av_q2d(aspect)) : frame->width;
    int width = (int)CLAMP(stretched, 1, G_MAXINT);

    video->codec = avcodec_get_name(input.codec->codec_id);
    video->interlaced = (frame->flags & AV_FRAME_FLAG_INTERLACED) != 0;
    video->orientation = find_orientation(&input);
    video->size =
        video->orientation >= 5 ? (VsSize){frame->height, width} : (VsSize){width, frame->height};
    return vs_raster_check_size(video->size.width, video->size.height, error);
}

gboolean vs_ffmpeg_index(VsVideo *video, VsVideoProgress progress, gpointer data, GError **error)
{
    g_auto(VsInput) input = {0};
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    Index index = {video, progress, data, times, 0};

    if (!describe(video, error) || !vs_input_open(&input, video->path, error) ||
        (has_a_packet_a_frame(&input) && !read_stamps(&index, &input, error)))
        return FALSE;
    if (!time_by_stamps(&index, av_q2d(input.stream->time_base)) &&
        !time_by_decoding(&index, error))
        return FALSE;
    if (times->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The file changed while it was read"));

    double end = g_array_index(times, double, times->len - 1) +
                 (index.last_length > 0 ? index.last_length : usual_length(&input));

    video->frames = times->len;
    g_array_append_val(times, end);
    video->times = g_array_steal(times, NULL);
    return TRUE;
}
