/* What the module's files share. */
#pragma once

#include "engine/media/ffmpeg/module.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

/* A file's video stream, with its decoder. */
typedef struct {
    AVFormatContext *file;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    gint64 newest;         /* the highest stamp that the decoder has been given */
    gboolean spoilt;       /* `frame` is damaged, or may be built on one that is */
    gboolean damage_lasts; /* until the next key frame */
} VsInput;

/* Fills a zeroed `input`, which must be closed even after a failure. */
gboolean vs_input_open(VsInput *input, const char *path, GError **error);
void vs_input_close(VsInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsInput, vs_input_close)

/* Decodes the next frame into `frame`, or returns FALSE at the end. Frames with a stamp below
 * `wanted` may be passed over. */
gboolean vs_input_next(VsInput *input, gint64 wanted);

gboolean vs_ffmpeg_index(VsVideo *video, VsVideoProgress progress, gpointer data, GError **error);

VsDecoder *vs_decoder_open(const VsVideo *video, GError **error);
gboolean vs_decoder_read(VsDecoder *decoder, guint number, VsRaster *raster, GError **error);
void vs_decoder_close(VsDecoder *decoder);

VsEncoder *vs_encoder_open(const char *name, const char *draft, VsSize size, double rate,
                           const char *comment, GError **error);
gboolean vs_encoder_write(VsEncoder *encoder, const VsImage *image, double start, double end,
                          GError **error);
gboolean vs_encoder_finish(VsEncoder *encoder, GError **error);
void vs_encoder_close(VsEncoder *encoder);

/* One that rounds exactly, on all cores. */
SwsContext *vs_scaler_new(void);
