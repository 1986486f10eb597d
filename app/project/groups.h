/* The videos or patients of a domain. Each is in one split, whichever datasets its frames are in.
 */
#pragma once

#include "app/project/project.h"

typedef struct {
    const char *name;
    VsSplit split;
    guint frames; /* that are not left out */
    guint left_out;
} VsGroup;

/* An array of VsGroup in order of name, which points into the snapshot. */
GArray *vs_groups_of(const VsDomainContent *content);

/* Reads shares such as "70/15/15" or "0.8,0,0.2". Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_shares_parse(const char *text, double shares[VS_SPLIT_COUNT], GError **error);
/* Gives each group a split at random. Every split with a share gets a group, if there are enough.
 */
void vs_groups_deal(GArray *groups, const double shares[VS_SPLIT_COUNT], guint64 seed);
