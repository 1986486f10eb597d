/* A user's list of the frames or the videos that are wanted. */
#pragma once

#include "app/video/footage.h"

typedef struct {
    gboolean whole;  /* a line names the video alone */
    GArray *numbers; /* guint: the frames that lines name, in order, each once */
} VsListed;

/* A VsListed for each clip. Lines for other videos, or beyond a video's end, are counted in
 * `problems`. Fails with VS_ERROR_BAD_INPUT at a line that says nothing. */
GArray *vs_listed_read(const char *path, const VsFootage *footage, GPtrArray *problems,
                       GError **error);
