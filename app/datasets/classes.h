/* The classes of a dataset: what its masks hold, and what its classes.json calls them. */
#pragma once

#include "app/datasets/dataset.h"

typedef struct {
    guint32 value;
    guint32 color; /* as the file shows it */
    guint32 pixels;
} VsTally;

/* A VsTally for each value in `mask`. Fails if there are too many for them to be classes. */
GArray *vs_mask_tally(const VsMask *mask, const VsMaskFormat *format, GError **error);

/* Counts one mask of `kind` into the classes, once `color_masks` is settled. The values of a blank
 * frame become classes, but add nothing to them. */
void vs_classes_count(VsDataset *dataset, const GArray *tallies, VsMaskKind kind, gboolean blank);
/* Gives the counted classes their names, colours and shares. `names` is a classes.json, or NULL;
 * a bad one becomes a problem. */
void vs_classes_describe(VsDataset *dataset, const char *names);

/* Sets `share` in an array of VsClass from their pixels. */
void vs_classes_set_shares(GPtrArray *classes);
/* What a class is called if it has no name. */
char *vs_class_plain_name(const VsDataset *dataset, guint32 value);
/* For g_ptr_array_sort_values(). */
int vs_class_compare(gconstpointer first, gconstpointer second);
