/* The words and keys of a review, which are the same in the window and in a browser. */
#pragma once

#include "app/review/answers.h"

enum { VS_MOST_CHOICES = 3 };

/* Titles and sentences are to be passed through gettext, and names are for files. */
typedef struct {
    const char *title;    /* of this kind of review */
    const char *question; /* above each picture */
    const char *welcome;  /* before the first */
    guint count;
    VsChoice choices[VS_MOST_CHOICES]; /* from left to right */
} VsQuestion;

typedef struct {
    const char *name, *title;
    const char *key; /* a letter, a digit, or the arrow "Left", "Right" or "Down" */
} VsOption;

const VsQuestion *vs_question(VsReviewKind kind);
/* With other words, but the same choices, for a review of runs in the direction to-virtual. */
VsQuestion vs_question_as_put(VsReviewKind kind, gboolean to_virtual);
gboolean vs_question_offers(VsReviewKind kind, VsChoice choice);
const VsOption *vs_choice_option(VsChoice choice);
const VsOption *vs_reason_option(VsReason reason);
