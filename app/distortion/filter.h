/* What an export does about distortion: it may leave out the worst frames, and mark distorted
 * pixels as ignored. */
#pragma once

#include "app/distortion/scores.h"

/* Each is from 0 to 1, where 0 turns it off. */
typedef struct {
    float max_score;   /* frames above it are left out */
    float ignore_from; /* pixels that reach it are marked as ignored */
} VsDistortionFilter;

static inline gboolean vs_filter_is_on(VsDistortionFilter filter)
{
    return filter.max_score > 0 || filter.ignore_from > 0;
}

/* Whether scoring has tried every frame that is in use. */
gboolean vs_scores_are_complete(const VsScores *scores);

/* Sets `scores` to the run's current ones, or to NULL. If the filter is on, that is an error, and
 * so are scores of only some frames. */
gboolean vs_filter_find_scores(VsDistortionFilter filter, VsProject *project,
                               VsProjectSnapshot *snapshot, const char *run, VsScores **scores,
                               GError **error);
/* The same once the translations are open, since a run that trains may have moved on by then. */
gboolean vs_filter_check_scores(VsDistortionFilter filter, const VsTranslations *translations,
                                VsScores **scores, GError **error);

/* Why a frame is left out, or NULL if it goes in. `reason` gets a word for files. */
char *vs_filter_rejection(VsDistortionFilter filter, const VsScores *scores, const VsFrame *frame,
                          const char **reason);

/* The class that marked pixels get: the customary one for pixels without a class, which is added to
 * `numbering` if it lacks one. */
const VsClass *vs_filter_claim_class(VsNumbering *numbering);
/* Marks a scored frame's mask, and gives `format`, which may be NULL, room for `class`. */
gboolean vs_filter_mark(VsDistortionFilter filter, const VsScores *scores, const VsFrame *frame,
                        const VsClass *class, VsMask *mask, VsMaskFormat *format, GError **error);

/* Of the frames that are in use and have a score. */
typedef struct {
    guint frames;
    guint above;         /* those that `max_score` leaves out */
    guint marked;        /* those of the rest in which `ignore_from` marks something */
    double marked_share; /* of all pixels of the rest, at the nearest stored threshold */
} VsFilterEffect;

/* It reads no file. */
VsFilterEffect vs_filter_effect(VsDistortionFilter filter, const VsScores *scores);
