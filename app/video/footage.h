/* A video, or a folder of them, and all that must be known to choose and clean frames. */
#pragma once

#include "app/datasets/scan.h"
#include "engine/media/backdrop.h"
#include "engine/media/video.h"

typedef struct {
    guint first;      /* frame; it lasts until the next phase's */
    const char *name; /* interned */
} VsPhase;

typedef struct {
    VsVideo *video;
    char *name;     /* unique in its footage, and safe as a file's stem */
    char *place;    /* a relative folder for its frames */
    GArray *phases; /* VsPhase, in order; empty if it has no such file */
    VsBackdrop backdrop;
    VsBox view;             /* the median field of view of some frames */
    double bytes_per_pixel; /* of its picture as a PNG */
    gboolean never_inside;  /* no part has the colours of tissue, so colours tell nothing */
    gboolean rendered;      /* no part is mottled, so it may have any colours */
} VsClip;

/* It never changes, so any thread may read it. */
typedef struct {
    char *path;
    gboolean is_folder;
    GPtrArray *clips;    /* VsClip */
    GPtrArray *problems; /* VsProblem */
} VsFootage;

/* Whether `path` is a video, or a folder with videos and no picture. Loads no FFmpeg. */
gboolean vs_path_is_footage(const char *path);

/* A bad file becomes a problem, unless all are. Progress is counted in megabytes. */
VsFootage *vs_footage_read(const char *path, const VsScanMonitor *monitor, GError **error);
VsFootage *vs_footage_ref(VsFootage *footage);
void vs_footage_unref(VsFootage *footage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsFootage, vs_footage_unref)

/* The names of all phases, in the order in which they first come. */
GPtrArray *vs_footage_phases(const VsFootage *footage);
/* The stem of one of its frames: "video01_000125". */
char *vs_clip_frame_name(const VsClip *clip, guint number);

GPtrArray *vs_video_problems_new(void);
void vs_video_problems_add(GPtrArray *problems, VsProblemKind kind, const char *path,
                           const char *format, ...) G_GNUC_PRINTF(4, 5);
