/* The folder that `locate` writes: see docs/navigation.md. */
#pragma once

#include "app/navigate/atlas.h"
#include "app/video/frame-source.h"
#include "engine/base/planes.h"

#include <json-glib/json-glib.h>

#define VS_TRACK_RECORD "locate.json"

/* What became of one frame. */
typedef struct {
    char *name;
    const char *video;
    double time; /* in seconds from its video's start, or NAN */
    VsFate fate;
    VsMatch match;
} VsTrackPoint;

/* A frame's translation and, unless that is NULL, the `depth` in mm of `view` in it. */
gboolean vs_track_write_frame(const char *folder, const char *name, const VsImage *image,
                              const VsPlanes *depth, VsBox view, GError **error);
/* `record` says what they came from. */
gboolean vs_track_write_tables(const char *folder, const VsTrackPoint *points, guint count,
                               gboolean has_depth, JsonObject *record, GError **error);
