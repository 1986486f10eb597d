/* How the two domains' classes compare. Translation tends to repaint a class that one side shows
 * much more of than the other, so this is worth seeing before training. */
#pragma once

#include "app/project/project.h"

typedef struct {
    const VsClass *in[VS_DOMAIN_COUNT]; /* NULL where a domain has no such class */
    gboolean unequal;                   /* both have it, in shares that differ enough to matter */
} VsClassPair;

/* An array of VsClassPair that points into `snapshot`: the synthetic classes with their matches,
 * then the other real ones. */
GArray *vs_class_balance(const VsProjectSnapshot *snapshot);
/* A sentence about the most unequal class, or NULL if none is. */
char *vs_class_balance_warning(const VsProjectSnapshot *snapshot);
