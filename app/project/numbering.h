/* One number for each class, whichever dataset a mask is from, with the user's edits applied. A
 * class keeps its source value unless another has it, so one unedited folder stays as it is. */
#pragma once

#include "app/project/project.h"

typedef struct {
    GPtrArray *classes;   /* VsClass, in order of value, which is its number */
    gboolean color_masks; /* the numbers are colours, as they are in every source */
    GHashTable *numbered; /* for each VsClass of a dataset, one of `classes` */
} VsNumbering;

/* Of the synthetic classes. `with_real` adds the real ones, and makes matched classes one. It must
 * not outlive the snapshot. */
VsNumbering *vs_numbering_new(const VsProjectSnapshot *snapshot, gboolean with_real);
void vs_numbering_free(VsNumbering *numbering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsNumbering, vs_numbering_free)

/* What `value` in the masks of `dataset` becomes, or NULL if it is none of its classes. */
const VsClass *vs_numbering_class(const VsNumbering *numbering, const VsDataset *dataset,
                                  guint32 value);
/* As vs_frame_read_mask(), in these numbers. Runs on any thread. */
VsMask *vs_numbering_read_mask(const VsNumbering *numbering, const VsFrame *frame,
                               VsMaskFormat *format, GError **error);
