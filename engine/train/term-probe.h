/* Measures what each term of the generator's loss is doing, on a few fixed frames. It rehearses a
 * step with a backward pass for each term, and neither changes the store nor meets other ranks. */
#pragma once

#include "engine/base/planes.h"
#include "engine/train/trainer.h"

typedef struct VsTermProbe VsTermProbe;

typedef struct {
    const char *name, *weight; /* static; `weight` may be NULL */
    /* The length of the weighted term's gradient for the generator, as the mean over batches. */
    double norm;
    /* For each frame, VsPlanes: the length of its gradient for each part of the translation, and
     * NaN outside the middle that the training size covers. NULL if it does not act on that. */
    GPtrArray *maps;
} VsTermReading;

typedef struct {
    GArray *terms; /* VsTermReading, in the order of the curves: those that reach the generator */
    double total;  /* the length of their sum */
} VsProbeReading;

/* The index of one of `shown` frames that are spread over `count`, as previews are. */
guint vs_shown_frame(guint index, guint shown, guint count);

/* Reads up to `frames` of each domain. The probe sees the trainer's state and live settings as they
 * are at each call, and works in the step's own memory. Free it before the trainer. */
VsTermProbe *vs_trainer_term_probe(VsTrainer *trainer, const VsTrainingData *data, guint frames,
                                   GError **error);
void vs_term_probe_free(VsTermProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsTermProbe, vs_term_probe_free)

/* On at most the first `frames`, with the random numbers of the step after `steps_done`. */
VsProbeReading *vs_term_probe_read(VsTermProbe *probe, int steps_done, guint frames,
                                   GError **error);
void vs_probe_reading_free(VsProbeReading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsProbeReading, vs_probe_reading_free)
