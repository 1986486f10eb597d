/* Which frames of a video are wanted, and what is done to them. See docs/video.md. */
#pragma once

#include "app/video/footage.h"

enum { VS_USUAL_RATE = 5, VS_USUAL_CAP = 500 };

typedef struct {
    double rate;              /* frames a second; 0 for all */
    double from, to;          /* in seconds; `to` may be infinite */
    GStrv phases;             /* or NULL for all */
    char *list;               /* a file that names frames or videos, or NULL */
    guint cap;                /* frames of each video, evenly spread; 0 for no limit */
    gboolean drop_duplicates; /* and blank frames */
    gboolean crop_bars, mask_text, drop_out_of_body;
    gboolean real;      /* the user has said so, however it looks */
    VsFootage *footage; /* if not NULL, spares reading its path again */
} VsSelection;

/* A sample of the frames, cleaned. */
VsSelection *vs_selection_new_for_training(void);
/* Every frame at its full size, with only what privacy asks for. */
VsSelection *vs_selection_new_for_translation(void);
VsSelection *vs_selection_copy(const VsSelection *selection);
void vs_selection_free(VsSelection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSelection, vs_selection_free)

/* These fail with VS_ERROR_INVALID_SETTING. */

/* "90", "1:30" or "1:02:03.5". */
gboolean vs_time_parse(const char *text, double *seconds, GError **error);
/* "5", "0.5", "1/30" or "all", which gives 0. */
gboolean vs_rate_parse(const char *text, double *rate, GError **error);

/* Such as "1:02:03.5". */
char *vs_time_text(double seconds);
