/* One number for each class, whichever dataset a mask is from, with the user's edits applied. A
 * class keeps its source value unless another has it, so one unedited folder stays as it is. */
#pragma once

#include "app/datasets/annotation.h"
#include "app/project/project.h"

typedef struct {
    GPtrArray *classes;   /* VsClass, in order of value, which is its number */
    gboolean color_masks; /* the numbers are colours, as they are in every source */
    GHashTable *numbered; /* for each VsClass of a dataset, one of `classes` */
    const VsProjectSnapshot *snapshot;
    const VsClass *ignored; /* what pixels without a class become, once it has been claimed */
    GHashTable *edits;      /* NULL, or for a synthetic VsFrame the edit that is read instead */
    gboolean of_openings;   /* its classes are not the project's: see app/distortion/openings.h */
} VsNumbering;

/* Of the synthetic classes. `with_real` adds the real ones, and makes matched classes one. It must
 * not outlive the snapshot. */
VsNumbering *vs_numbering_new(const VsProjectSnapshot *snapshot, gboolean with_real);
/* Of the classes of one domain alone. */
VsNumbering *vs_numbering_of_domain(const VsProjectSnapshot *snapshot, VsDomainKind domain);
void vs_numbering_free(VsNumbering *numbering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsNumbering, vs_numbering_free)

/* What `value` in the masks of `dataset` becomes, or NULL if it is none of its classes. */
const VsClass *vs_numbering_class(const VsNumbering *numbering, const VsDataset *dataset,
                                  guint32 value);

/* The customary class for pixels that have none. If that is lacking, it is added under `name`. */
const VsClass *vs_numbering_claim_ignored(VsNumbering *numbering, const char *name);
/* Adds the classes that `edit`, which may be NULL, needs. Without that, their pixels are read as
 * VS_UNLABELLED. */
void vs_numbering_claim_edit(VsNumbering *numbering, const VsAnnotation *edit);

/* What counts instead of the frame's own mask, or NULL: see vs_numbering_follow_run(). */
const VsAnnotation *vs_numbering_edit(const VsNumbering *numbering, const VsFrame *frame);
/* The translation that that edit is of, or 0. */
gint64 vs_numbering_kept(const VsNumbering *numbering, const VsFrame *frame);
/* The edit, or else the frame's own mask, in these numbers. Runs on any thread. */
VsMask *vs_numbering_read_mask(const VsNumbering *numbering, const VsFrame *frame,
                               VsMaskFormat *format, GError **error);
/* The same with the edit that vs_frame_edit() gives. */
VsMask *vs_numbering_read_edited(const VsNumbering *numbering, const VsFrame *frame, gint64 kept,
                                 VsMaskFormat *format, GError **error);
