/* A small network that tells a cell's class from its pretrained features. It trains in a second. */
#pragma once

#include "engine/distortion/cells.h"

typedef struct VsProbe VsProbe;

/* Learns from the VsCells of all folds but `held_out`. There must be some, all of one size. */
VsProbe *vs_probe_train(VsBackend *backend, const GPtrArray *pictures, int held_out,
                        GError **error);
void vs_probe_free(VsProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsProbe, vs_probe_free)

/* Each cell's logits. Those of a class that it has hardly seen are NaN. */
VsPlanes *vs_probe_run(VsProbe *probe, const VsCells *picture, GError **error);
