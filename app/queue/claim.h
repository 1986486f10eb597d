/* How a worker takes an entry for itself, and hands it back. */
#pragma once

#include "app/queue/queue.h"

typedef struct {
    VsEntry *entry; /* a copy */
    int lock;
    guint place, count; /* it is the first, second... of so many */
} VsClaim;

typedef enum {
    VS_CLAIM_FAILED,
    VS_CLAIM_TAKEN,
    VS_CLAIM_LATER, /* what is left waits for runs that others train */
    VS_CLAIM_NONE_LEFT,
} VsClaimOutcome;

/* Takes the first entry that can begin: of `sweep`, unless that is NULL. */
VsClaimOutcome vs_claim_next(VsClaim *claim, const char *project_folder, const char *sweep,
                             GError **error);
/* Records how the entry has ended. The claim is gone even if that fails. */
gboolean vs_claim_end(VsClaim *claim, const char *project_folder, VsEntryState state,
                      const char *cause, GError **error);
