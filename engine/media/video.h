/* Video files, through FFmpeg, which is loaded when the first one is opened. Frames come upright,
 * in square pixels and without interlacing. Errors are as for pictures. */
#pragma once

#include "engine/base/image.h"

enum { VS_VIDEO_MAX_FRAMES = 20 * 1000 * 1000 };

/* What a video holds. It never changes, so any thread may read it. */
typedef struct {
    char *path;
    const char *codec;
    VsSize size;
    guint frames;  /* numbered from 0, in the order shown */
    double *times; /* in seconds from the first: when each frame begins, and the last one ends */
    gboolean interlaced;
    gboolean cut_short; /* the file ends before its video does */

    /* For readers. */
    int orientation;
    GArray *stamps, *keys; /* of all frames and of key frames; empty if frames must be counted */
} VsVideo;

/* Whether the file begins as a video does, or else is named as one. Loads nothing. */
gboolean vs_video_recognize(const char *path);

/* Is told how many bytes have been read, and fails to stop the reading. */
typedef gboolean (*VsVideoProgress)(guint64 bytes, gpointer data, GError **error);

/* Goes through the whole file, since headers miscount. `progress` may be NULL. */
VsVideo *vs_video_index(const char *path, VsVideoProgress progress, gpointer data, GError **error);
void vs_video_free(VsVideo *video);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsVideo, vs_video_free)

static inline double vs_video_seconds(const VsVideo *video)
{
    return video->times[video->frames];
}

typedef struct VsVideoReader VsVideoReader;

/* `video` must outlive it. */
VsVideoReader *vs_video_reader_new(const VsVideo *video, GError **error);
void vs_video_reader_free(VsVideoReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsVideoReader, vs_video_reader_free)

/* Fastest in rising order. After a damaged frame, which is VS_ERROR_BAD_INPUT, it can go on. */
VsImage *vs_video_read(VsVideoReader *reader, guint number, GError **error);

typedef struct VsVideoWriter VsVideoWriter;

/* Whether the name's extension is that of a video. */
gboolean vs_name_is_video(const char *name);
/* A silent video with `comment` in its metadata. The extension chooses the format, and one that is
 * not written is VS_ERROR_INVALID_SETTING. `rate` is the usual number of frames a second. */
VsVideoWriter *vs_video_writer_new(const char *path, VsSize size, double rate, const char *comment,
                                   GError **error);
/* Shows `image` from `start` until `end`, in seconds. */
gboolean vs_video_write(VsVideoWriter *writer, const VsImage *image, double start, double end,
                        GError **error);
/* Only now does the file appear. */
gboolean vs_video_writer_finish(VsVideoWriter *writer, GError **error);
void vs_video_writer_free(VsVideoWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsVideoWriter, vs_video_writer_free)
