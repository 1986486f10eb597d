/* What the trainer makes a probe with. */
#pragma once

#include "engine/graph/program.h"
#include "engine/train/term-probe.h"

/* All arguments but `data` must outlive the result. */
VsTermProbe *vs_term_probe_new(VsStore *store, const VsProgram *step, const VsSettings *settings,
                               const VsTrainingData *data, guint frames, GError **error);
