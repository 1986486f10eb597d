/* The FFmpeg module, behind engine/media/video.h. Its errors name no file. */
#pragma once

#include "engine/media/raster.h"
#include "engine/media/video.h"

#include <gmodule.h>

typedef struct VsDecoder VsDecoder;
typedef struct VsEncoder VsEncoder;

typedef struct {
    /* Fills in a video that has only its path and its empty arrays. */
    gboolean (*index)(VsVideo *video, VsVideoProgress progress, gpointer data, GError **error);

    VsDecoder *(*open_decoder)(const VsVideo *video, GError **error);
    /* Scales a frame into `raster`, which is 8-bit RGB. */
    gboolean (*decode)(VsDecoder *decoder, guint number, VsRaster *raster, GError **error);
    void (*close_decoder)(VsDecoder *decoder);

    /* Writes to `draft` in the format that `name` asks for. */
    VsEncoder *(*open_encoder)(const char *name, const char *draft, VsSize size, double rate,
                               const char *comment, GError **error);
    gboolean (*encode)(VsEncoder *encoder, const VsImage *image, double start, double end,
                       GError **error);
    gboolean (*finish)(VsEncoder *encoder, GError **error);
    void (*close_encoder)(VsEncoder *encoder);
} VsFfmpeg;

/* Its one symbol. */
typedef const VsFfmpeg *VsFfmpegStart(void);

G_MODULE_EXPORT VsFfmpegStart vs_ffmpeg_start;
