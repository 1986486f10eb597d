/* Which picture of a frame an export takes, and what reviewers said about it. A run's pictures
 * change as it trains, while each verdict stays with the one that was seen. */
#pragma once

#include "app/datasets/annotation.h"
#include "app/project/kept.h"
#include "app/review/verdicts.h"

/* Reasons for leaving a frame out: for files, so not translated. */
#define VS_REJECTED "rejected"
#define VS_DOUBTED "unsure"
#define VS_UNREVIEWED "unreviewed"

typedef enum {
    VS_TAKE_NOT_REJECTED,
    VS_TAKE_ACCEPTED,
    VS_TAKE_ALL,
} VsTaking;

typedef struct {
    VsTaking taking;
    gboolean newest_only; /* never a picture from earlier in the run */
} VsReviewFilter;

typedef struct {
    const VsKept *kept;       /* whose pixels are copied; NULL if the frame is to be translated */
    const VsVerdict *verdict; /* of that picture, or NULL */
    const VsAnnotation *edit; /* of its label, or NULL; a real frame's translations share its own */
    gboolean had_verdict;     /* it has none, but an earlier picture of the frame has */
    gboolean had_edit;        /* likewise */
} VsPicked;

static inline VsChoice vs_pick_choice(const VsPicked *pick)
{
    return pick->verdict ? pick->verdict->choice : VS_CHOICE_NONE;
}

/* What vs_frame_edit() takes to find its label. */
static inline gint64 vs_pick_id(const VsPicked *pick)
{
    return pick->edit ? pick->edit->kept : 0;
}

static inline gboolean vs_pick_is_earlier(const VsPicked *pick)
{
    return pick->kept && !pick->kept->is_current;
}

/* One run's kept pictures and their verdicts. It never changes, so any thread may read it. */
typedef struct VsPicks VsPicks;

/* As vs_kept_read(). */
VsPicks *vs_picks_read(const char *project_folder, VsProjectSnapshot *snapshot, const char *run,
                       const VsTranslations *translations, GError **error);
VsPicks *vs_picks_ref(VsPicks *picks);
void vs_picks_unref(VsPicks *picks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsPicks, vs_picks_unref)

const VsKeptSet *vs_picks_kept(const VsPicks *picks);

/* The picture that the run gives now. */
VsPicked vs_picks_current(const VsPicks *picks, const VsFrame *frame);
/* That one, unless nobody has accepted, rejected or edited it and an earlier one was accepted, or
 * was edited and not rejected. */
VsPicked vs_picks_choose(const VsPicks *picks, const VsFrame *frame, VsReviewFilter filter);
/* Why the picture is left out, or NULL if it goes in. `reason` gets a word for files. */
char *vs_pick_refusal(const VsPicked *pick, VsReviewFilter filter, const char **reason);
/* Whether `image` has the very pixels of a rejected picture of the frame. */
gboolean vs_picks_were_rejected(const VsPicks *picks, const VsFrame *frame, const VsImage *image);

/* It has no verdict, or its label has been edited since. */
gboolean vs_pick_awaits_verdict(const VsPicked *pick);
/* What tells its label from any other. `mask` is that label, in the numbers of its domain. */
char *vs_pick_label_digest(const VsPicked *pick, const VsMask *mask);
