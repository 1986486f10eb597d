/* All that a run's scores follow from. Scores are shown only while it is what they were made of. */
#pragma once

#include "app/jobs/translations.h"
#include "app/segment/stored.h"

typedef enum {
    VS_BASIS_METHOD,
    VS_BASIS_SYNTHETIC,
    VS_BASIS_TRANSLATIONS,
    VS_BASIS_CLASSES,
    VS_BASIS_REAL,
    VS_BASIS_SEGMENTER,
    VS_BASIS_WEIGHTS, /* scores outlast a move to a machine that lacks them */
    VS_BASIS_PART_COUNT,
} VsBasisPart;

/* It never changes, so any thread may read it. */
typedef struct {
    VsProjectSnapshot *snapshot;
    VsDomainKind
        source; /* whose frames the run translates. Real ones are judged by their openings */
    VsNumbering *numbering; /* those; or else with the real classes, and the run's edits */
    VsSegmenter *segmenter;
    GPtrArray *frames; /* the VsFrame that the run has, but for blank ones and unlabelled renders */
    char *parts[VS_BASIS_PART_COUNT];
    char *edits;    /* as vs_numbering_list_edits(): each outdates only its own frame's score */
    char *identity; /* a SHA-256 of all parts and the edits, in hex */
} VsBasis;

/* Waits on the disk: it looks at the size and date of every labelled frame's files. */
VsBasis *vs_basis_new(VsProject *project, VsProjectSnapshot *snapshot, const char *run,
                      const VsTranslations *translations, GError **error);
/* The same for the run's newest translations. It needs no engine. */
VsBasis *vs_basis_of_run(VsProject *project, VsProjectSnapshot *snapshot, const char *run,
                         GError **error);
VsBasis *vs_basis_ref(VsBasis *basis);
void vs_basis_unref(VsBasis *basis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsBasis, vs_basis_unref)

/* Looks again, after they may have been downloaded. Only before the basis is shared. */
void vs_basis_find_weights(VsBasis *basis);

/* Whether the signals that know classes are of any use to it. */
static inline gboolean vs_basis_judges_labels(const VsBasis *basis)
{
    return basis->source == VS_SYNTHETIC;
}

static inline gboolean vs_basis_has_weights(const VsBasis *basis)
{
    return *basis->parts[VS_BASIS_WEIGHTS] != 0;
}

/* Without a label, a render's translation has nothing to contradict. */
gboolean vs_basis_can_judge(const VsBasis *basis, const VsFrame *frame);

/* A sentence on what differs from the `parts` of an earlier basis, or NULL if nothing does. */
const char *vs_basis_change(const VsBasis *basis, const char *const *parts);
