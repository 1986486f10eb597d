/* Where a reviewer works: blinded items, and a place for the answers. A project has one for each of
 * its reviews, and a pack is one. Calls that take a GError wait on the disk. Any thread may read
 * items at any time, while the other calls come one after the other. */
#pragma once

#include "app/review/answers.h"
#include "engine/base/image.h"

/* All that a reviewer may know of an item. */
typedef struct {
    VsImage *pictures[VS_REVIEW_SIDES]; /* the second only in a comparison, of the same size */
    /* In a quality review, of the picture's size: N is class N - 1, and 0 is none. Otherwise,
     * and for a frame that has no label, NULL. */
    VsMask *label;
    GArray *classes; /* VsShownClass, at most 255; NULL without a label */
} VsBlindItem;

void vs_blind_item_free(VsBlindItem *item);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsBlindItem, vs_blind_item_free)

typedef struct VsDesk VsDesk;

typedef struct {
    VsBlindItem *(*read_item)(VsDesk *desk, guint position, GError **error);
    /* Takes up the sitting of the reviewer of that name, or begins one. Returns its VsAnswer, from
     * vs_answers_new(). */
    GArray *(*sit)(VsDesk *desk, const char *reviewer, GError **error);
    /* Replaces an answer of that sitting, on the disk. VS_CHOICE_NONE takes it back. */
    gboolean (*store)(VsDesk *desk, guint position, const VsAnswer *answer, GError **error);
    /* The distortion score, or NaN, without waiting. NULL where the desk does not know it. */
    double (*score)(VsDesk *desk, guint position);
    GDestroyNotify free_state;
} VsDeskKind;

struct VsDesk {
    const VsDeskKind *calls;
    gpointer state;
    VsReviewKind kind;
    guint count; /* of items: at least 1 */
    gboolean has_real_frames, to_virtual;
    char *last_reviewer; /* who sat here last when it was opened, or NULL */
    char *answers_path;  /* after `sit`, the file to send back; NULL in a project */
};

/* Takes over `state`. */
VsDesk *vs_desk_new(const VsDeskKind *calls, gpointer state, VsReviewKind kind, guint count);
VsDesk *vs_desk_ref(VsDesk *desk);
void vs_desk_unref(VsDesk *desk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsDesk, vs_desk_unref)

VsDesk *vs_desk_open_review(const char *project_folder, VsReview *review, GError **error);
