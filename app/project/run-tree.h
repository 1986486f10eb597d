/* How runs descend from each other, and how their settings differ. Nothing here touches a disk. */
#pragma once

#include "engine/methods/settings.h"

typedef enum { VS_ORIGIN_NONE, VS_ORIGIN_FORK, VS_ORIGIN_REPLAY } VsRunOrigin;

typedef struct {
    char *id; /* stays with the run when it is copied or renamed */
    VsRunOrigin origin;
    char *parent, *parent_id; /* its name at that time; both NULL without an origin */
    int step;                 /* the parent's checkpoint that a fork began from; else 0 */
} VsLineage;

void vs_lineage_copy(VsLineage *to, const VsLineage *from);
void vs_lineage_clear(VsLineage *lineage);

typedef enum {
    VS_REPLAY_NOT,     /* the run is no replay, or did not end where the original did */
    VS_REPLAY_UNKNOWN, /* the record has nothing to compare with */
    VS_REPLAY_SAME,
    VS_REPLAY_DIFFERENT,
} VsReplayVerdict;

typedef struct {
    const char *name;
    const VsLineage *lineage; /* all zeros for a run that cannot be read */
} VsTreeRun;

typedef struct {
    guint run;  /* an index into the runs */
    int parent; /* likewise, or -1 if it has none or that is gone */
    guint depth;
} VsTreeRow;

/* A VsTreeRow for each run, depth first. Roots and siblings keep their order. */
GArray *vs_run_tree(const VsTreeRun *runs, guint count);

typedef struct {
    const char *name;           /* "method", "preset" or a setting */
    const char *first, *second; /* NULL where that method does not use it */
} VsDifference;

/* VsDifference, in the order of the settings' table. The texts belong to the arguments. */
GArray *vs_settings_differences(const VsSettings *first, const VsSettings *second);
/* Such as "lambda_ss 5 → 2, seed 0 → 1"; empty if there are none. */
char *vs_differences_text(const GArray *differences);
