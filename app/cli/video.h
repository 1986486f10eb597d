/* What the commands that take videos share. */
#pragma once

#include "app/cli/command.h"
#include "app/video/frame-source.h"

/* For `more_options`: of the commands that cut videos into frames, and of `translate`. */
extern const GOptionEntry vs_cut_options[], vs_video_translation_options[];

VsSelection *vs_read_cut_options(GError **error);
VsSelection *vs_read_video_translation_options(GError **error);
/* Whether any of them was given. */
gboolean vs_video_options_given(void);

/* Adds to the answer how many frames were dropped, and why. */
void vs_tell_fates(VsCall *call, const guint *fates, gboolean blackened);
/* `inspect`, for a path that vs_path_is_footage(). */
gboolean vs_inspect_footage(VsCall *call, const char *path, GError **error);
