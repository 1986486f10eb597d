/* Telling a known layout, and what it says of each frame. */
#pragma once

#include "app/datasets/known.h"
#include "app/datasets/survey.h"

/* Finds the layout that explains most of the pictures, if any does, and gives them its roles. */
const VsKnownLayout *vs_known_sort(VsSurvey *survey);
/* Whether it says where the labels are, so that the general rules need not look. */
gboolean vs_known_has_labels(const VsKnownLayout *layout);

/* A path that a rule fits, with what its pattern caught. */
typedef struct {
    const VsKnownRule *rule;
    const char *path;
    GMatchInfo *info;
    char *base; /* the folder in which the pattern's match begins */
    VsFinder *finder;
} VsKnownMatch;

/* `match` starts as zeros, and must be cleared whether or not the rule fits. */
gboolean vs_known_match(VsKnownMatch *match, const VsKnownRule *rule, const char *path,
                        VsFinder *finder);
void vs_known_match_clear(VsKnownMatch *match);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VsKnownMatch, vs_known_match_clear)

/* `text` with each {name} replaced, or NULL if it is NULL or a name caught nothing. */
char *vs_known_expand(const VsKnownMatch *match, const char *text);
/* The file that `text` leads to, or the first that the rule's texts under `key` do. Else NULL. */
const char *vs_known_follow(const VsKnownMatch *match, const char *text);
const char *vs_known_find(const VsKnownMatch *match, const char *key);
