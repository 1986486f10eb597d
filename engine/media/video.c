#include "engine/media/video.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/ffmpeg/module.h"
#include "engine/media/image-file.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

/* Set before any reader or writer exists. */
static const VsFfmpeg *ffmpeg;

static gboolean load(GError **error)
{
    G_LOCK_DEFINE_STATIC(loading);
    GModule *module = NULL;
    VsFfmpegStart *start = NULL;

    G_LOCK(loading);
    if (!ffmpeg)
        module = g_module_open(VS_FFMPEG_MODULE, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    if (module && g_module_symbol(module, "vs_ffmpeg_start", (gpointer *)&start)) {
        g_module_make_resident(module);
        ffmpeg = start();
    }

    gboolean loaded = ffmpeg != NULL;

    G_UNLOCK(loading);
    return loaded ||
           vs_fail(error, VS_ERROR_FAILED, _("FFmpeg cannot be loaded: %s"), g_module_error());
}

gboolean vs_name_is_video(const char *name)
{
    static const char *const extensions[] = {
        ".264",  ".265",  ".3gp", ".asf", ".avi", ".dv",   ".flv", ".h264", ".h265",
        ".hevc", ".m2ts", ".m2v", ".m4v", ".mkv", ".mov",  ".mp4", ".mpeg", ".mpg",
        ".mts",  ".mxf",  ".ogv", ".ts",  ".vob", ".webm", ".wmv", ".y4m",  NULL};
    const char *dot = strrchr(name, '.');
    g_autofree char *extension = g_ascii_strdown(dot ? dot : "", -1);

    return g_strv_contains(extensions, extension);
}

gboolean vs_video_recognize(const char *path)
{
    enum { PACKET = 188 };
    static const struct {
        int offset;
        const char *text;
    } signs[] = {{4, "ftypiso"},          {4, "ftypmp4"}, {4, "ftypqt"},
                 {4, "ftypM4V"},          {4, "ftypavc"}, {8, "AVI "},
                 {0, "\x1a\x45\xdf\xa3"}, {0, "FLV\1"},   {0, "YUV4MPEG2"}};
    g_autofd int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    char start[3 * PACKET + 1] = {0};

    if (descriptor >= 0 && read(descriptor, start, sizeof start) < 0)
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(start + signs[i].offset, signs[i].text))
            return TRUE;

    /* MPEG's program stream, and its transport stream. */
    gboolean packets = TRUE;

    for (gsize i = 0; i < sizeof start; i += PACKET)
        packets &= start[i] == 'G';
    return packets || memcmp(start, "\0\0\1\xba", 4) == 0 ||
           (vs_name_is_video(path) && !vs_image_recognize(path));
}

VsVideo *vs_video_index(const char *path, VsVideoProgress progress, gpointer data, GError **error)
{
    VsVideo *video = g_new0(VsVideo, 1);

    video->path = g_strdup(path);
    video->stamps = g_array_new(FALSE, FALSE, sizeof(gint64));
    video->keys = g_array_new(FALSE, FALSE, sizeof(gint64));
    if (load(error) && ffmpeg->index(video, progress, data, error))
        return video;
    vs_video_free(video);
    vs_file_blame(path, error);
    return NULL;
}

void vs_video_free(VsVideo *video)
{
    g_free(video->path);
    g_free(video->times);
    g_array_unref(video->stamps);
    g_array_unref(video->keys);
    g_free(video);
}

struct VsVideoReader {
    const VsVideo *video;
    VsDecoder *decoder;
};

VsVideoReader *vs_video_reader_new(const VsVideo *video, GError **error)
{
    VsVideoReader reader = {video, ffmpeg->open_decoder(video, error)};

    if (reader.decoder)
        return g_memdup2(&reader, sizeof reader);
    vs_file_blame(video->path, error);
    return NULL;
}

void vs_video_reader_free(VsVideoReader *reader)
{
    ffmpeg->close_decoder(reader->decoder);
    g_free(reader);
}

VsImage *vs_video_read(VsVideoReader *reader, guint number, GError **error)
{
    const VsVideo *video = reader->video;
    VsSize size = video->size;
    g_auto(VsRaster) raster = {.size = video->orientation >= 5 ? (VsSize){size.height, size.width}
                                                               : size,
                               .channels = 3,
                               .sample_size = 1,
                               .orientation = video->orientation};
    VsImage *image = NULL;

    g_return_val_if_fail(number < video->frames, NULL);

    if (vs_raster_allocate(&raster, error) &&
        ffmpeg->decode(reader->decoder, number, &raster, error))
        image = vs_raster_to_image(&raster, error);
    if (!image)
        vs_file_blame(video->path, error);
    return image;
}

struct VsVideoWriter {
    char *path, *draft;
    VsEncoder *encoder;
};

static gboolean blame(const VsVideoWriter *writer, gboolean done, GError **error)
{
    if (!done)
        vs_file_blame(writer->path, error);
    return done;
}

VsVideoWriter *vs_video_writer_new(const char *path, VsSize size, double rate, const char *comment,
                                   GError **error)
{
    VsVideoWriter *writer = g_new0(VsVideoWriter, 1);
    g_autofree char *folder = g_path_get_dirname(path);

    writer->path = g_strdup(path);
    writer->draft = g_strdup_printf("%s/.verisim-%08x", folder, g_random_int());
    if (load(error) && vs_file_make_folder(folder, error)) {
        writer->encoder = ffmpeg->open_encoder(path, writer->draft, size, rate, comment, error);
        if (blame(writer, writer->encoder != NULL, error))
            return writer;
    }
    vs_video_writer_free(writer);
    return NULL;
}

gboolean vs_video_write(VsVideoWriter *writer, const VsImage *image, double start, double end,
                        GError **error)
{
    return blame(writer, ffmpeg->encode(writer->encoder, image, start, end, error), error);
}

/* FFmpeg seeks in the draft, so it writes that itself. Appending nothing then syncs it. */
gboolean vs_video_writer_finish(VsVideoWriter *writer, GError **error)
{
    return blame(writer, ffmpeg->finish(writer->encoder, error), error) &&
           vs_file_append(writer->draft, "", 0, error) &&
           vs_file_rename(writer->draft, writer->path, error);
}

void vs_video_writer_free(VsVideoWriter *writer)
{
    if (writer->encoder)
        ffmpeg->close_encoder(writer->encoder);
    vs_file_remove(writer->draft, NULL);
    g_free(writer->draft);
    g_free(writer->path);
    g_free(writer);
}
