/* A run's previews/: a few fixed frames, and their translations through time. */
#pragma once

#include "engine/base/image.h"

#define VS_RUN_PREVIEWS "previews"

enum { VS_PREVIEW_FRAMES = 4, VS_PREVIEW_SIDE = 512, VS_PREVIEW_MAX_STEPS = 24 };

/* The fixed frames as they were translated after `step`: PNG paths, one for each source. Old
 * previews are thinned out as a run goes on, so a file may be gone by the time that it is read. */
typedef struct {
    int step;
    GStrv paths;
} VsPreview;

/* `images` holds VsImage. */
gboolean vs_preview_write_sources(const char *run_folder, GPtrArray *images, GError **error);
/* Keeps the first step, the last, and others spread between, up to VS_PREVIEW_MAX_STEPS. */
gboolean vs_preview_write(const char *run_folder, int step, GPtrArray *images, GError **error);
gboolean vs_previews_remove_after(const char *run_folder, int step, GError **error);

GStrv vs_preview_sources(const char *run_folder);
/* VsPreview, by step. */
GPtrArray *vs_preview_list(const char *run_folder);
