/* How the two domains' classes compare. Translation tends to repaint a class that one side shows
 * much more of than the other, so this is worth seeing before training. */
#pragma once

#include "app/project/project.h"

/* Whether both domains have it, in shares that differ enough to matter. */
gboolean vs_match_is_unequal(const VsClassMatch *match);
/* The names of one domain's classes in it, such as "tool tip + tool shaft". */
char *vs_match_names(const VsClassMatch *match, VsDomainKind domain);
/* Such as "by name": for the user. */
const char *vs_match_reason_text(VsMatchReason reason);

/* A sentence about the most unequal class, or NULL if none is. */
char *vs_class_balance_warning(const VsProjectSnapshot *snapshot);
/* A sentence about the synthetic classes that have no match though there are real masks, or NULL.
 */
char *vs_unmatched_classes_text(const VsProjectSnapshot *snapshot);
