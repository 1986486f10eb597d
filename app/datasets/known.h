/* The public datasets and formats that resources/layouts.json describes. */
#pragma once

#include "app/datasets/dataset.h"
#include "app/datasets/text.h"

/* What `class` of the dataset `known` counts as beside the dataset `other_known`, such as
 * "instrument", or NULL. Classes of the two match if this gives both the same. Either dataset may
 * be NULL. */
const char *vs_known_common_class(const char *known, const char *other_known, const VsClass *class);

/* One way in which a layout keeps frames. */
typedef struct VsKnownRule VsKnownRule;

typedef struct {
    JsonNode *entry;
    GPtrArray *rules; /* VsKnownRule, the preferred first */
    GRegex *other;    /* its pictures that are no frames, or NULL */
} VsKnownLayout;

struct VsKnownRule {
    const VsKnownLayout *layout;
    JsonNode *entry;
    GRegex *pattern;
    guint rank;
};

/* VsKnownLayout. They last, and any thread may read them. */
const GPtrArray *vs_known_layouts(void);

/* What the rule has under `key`, or else its layout. */
JsonNode *vs_known_node(const VsKnownRule *rule, const char *key);
const char *vs_known_text(const VsKnownRule *rule, const char *key);
gboolean vs_known_flag(const VsKnownRule *rule, const char *key);
