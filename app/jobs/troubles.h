/* Notices what commonly goes wrong in a run, and says which setting helps. */
#pragma once

#include "app/project/run-monitor.h"

/* Trouble must be clearer to begin than to last, so that a warning does not flicker. */
typedef enum { VS_SIGNS_ABSENT, VS_SIGNS_UNCLEAR, VS_SIGNS_PRESENT } VsSigns;

/* Each holds the vs_sketch() of some frames. Sources and translations are in pairs. */
VsSigns vs_signs_of_collapse(const GPtrArray *sources, const GPtrArray *targets,
                             const GPtrArray *translations);
VsSigns vs_signs_of_negative(const GPtrArray *sources, const GPtrArray *translations);

enum { VS_RECENT_STEPS = 200 };

/* The latest losses of a run. It starts as zeros. */
typedef struct {
    VsStepResult steps[VS_RECENT_STEPS];
    guint seen;
} VsRecentLosses;

void vs_recent_losses_add(VsRecentLosses *recent, const VsStepResult *result);
/* Whether one of the method's discriminators hardly ever errs. */
VsSigns vs_signs_of_discriminator(const VsRecentLosses *recent, const VsSettings *settings);

/* Its texts are the caller's. */
VsWarning vs_warning_of(VsTrouble trouble, int step, const VsSettings *settings,
                        const VsRecentLosses *recent);
/* Says that it is over. */
const char *vs_relief_from(VsTrouble trouble);
