/* Which phase of the operation each frame shows, from files such as Cholec80's. */
#pragma once

#include "app/video/footage.h"

/* The VsPhase of the video at the absolute `path`: none if it has no file for them, or a bad one,
 * which is added to `problems`. */
GArray *vs_phases_read(const char *path, GPtrArray *problems);
/* From such a file's text, in lines of a frame's number and a name. */
GArray *vs_phases_parse(const char *text, GError **error);
/* Whether two names are the same but for case, spaces and punctuation. */
gboolean vs_phase_names_match(const char *first, const char *second);
