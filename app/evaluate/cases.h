/* What is known of each real frame that runs in the direction to-virtual are judged on. */
#pragma once

#include "app/corrupt/record.h"
#include "app/evaluate/sample.h"
#include "app/navigate/anatomy.h"

typedef struct {
    const VsFrame *frame;
    const VsFrame *partner;       /* the virtual frame of the same view, or NULL */
    gboolean by_name;             /* and not by pose */
    const VsFrame *depth;         /* the one of the two whose map is the truth, or NULL */
    const double *pose;           /* likewise */
    const VsAnatomy *anatomy;     /* NULL if that cannot be told */
    const VsCorrupted *corrupted; /* NULL unless `corrupt` made it */
    guint stretch;                /* from 0: see vs_cases_cut() */
} VsCase;

typedef enum {
    VS_BY_CORRUPTION,
    VS_BY_SEVERITY,
    VS_BY_DATASET,
    VS_BY_BOTH, /* corruption and severity */
    VS_SLICING_COUNT,
} VsSlicing;

/* Some of the cases, which get rows of their own. Its texts name no folder. */
typedef struct {
    VsSlicing slicing;
    char *subject, *title;
    const VsDataset *dataset; /* if it is by dataset */
    gboolean *holds;          /* for each case */
    guint count;
} VsSlice;

typedef struct {
    VsCase *list; /* in the order of the sample */
    guint count, stretches;
    VsAnatomies *anatomies;
    GPtrArray *slices;
    GHashTable *records;   /* of corruptions, by folder */
    guint damaged_records; /* which count as none */
    char *digest;          /* of all of this, and the files that it names */
} VsCases;

/* `learnt` is the set of real datasets that have frames that were or may have been learnt from. */
VsCases *vs_cases_new(const VsProjectSnapshot *snapshot, const VsSample *real, GHashTable *learnt);
void vs_cases_free(VsCases *cases);

/* Finds the partners of real frames. Its arguments must outlive it, and one thread uses it. */
typedef struct VsPairing VsPairing;

VsPairing *vs_pairing_new(const VsProjectSnapshot *snapshot, const VsAnatomies *anatomies);
void vs_pairing_free(VsPairing *pairing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsPairing, vs_pairing_free)
/* From its `frame`, fills in all from `partner` to `anatomy`. */
void vs_case_pair(const VsPairing *pairing, VsCase *one);

/* The other parts of vs_cases_new(). */
void vs_cases_slice(VsCases *cases, const VsProjectSnapshot *snapshot, GHashTable *learnt);
/* Neighbouring frames are nearly one observation, so intervals and tests take whole stretches of
 * videos as their units. Frames that share a partner share a stretch. */
void vs_cases_cut(VsCases *cases);

/* The part of its partner that the frame's field of view shows. */
VsBox vs_partner_view(const VsCase *one);
