/* Segmenters that an evaluation trains for itself: the folds of the paper's eval-1, and eval-2. */
#pragma once

#include "app/evaluate/evaluation.h"
#include "engine/metrics/confusion.h"
#include "engine/segment/segmenter.h"

/* These two need the project's lessons. The paper's schedule goes by the number of frames. */
VsSegmenterPlan vs_trial_plan(const VsEvaluation *evaluation, int classes, guint frames);
/* Such as "DeepLabV3+ on resnet18 at 384x224, for 500 steps of 4 frames…". */
char *vs_trial_schedule_text(const VsEvaluation *evaluation);

typedef struct VsTrial VsTrial;

struct VsTrial {
    const VsEvaluation *evaluation;
    const char *activity;
    const VsTrial *after; /* the one that it goes on from, or NULL to start from ImageNet */
    int classes;
    const VsSample *sample; /* with its digest */
    VsMaskReader read_mask;
    gconstpointer mask_data;
    VsTranslations *translations; /* NULL to learn from the frames themselves */
};

/* Differs whenever the model would, provided that the digest covers what `read_mask` gives. */
char *vs_trial_key(const VsTrial *trial);
/* Trains it, or finds it in the project's cache. With `keep`, it is left there. */
VsObserving *vs_trial_observe(const VsTrial *trial, gboolean keep, GError **error);
/* Takes it out of that cache. */
void vs_trial_forget(const VsTrial *trial);

/* Counts what a segmenter makes of `box` in a picture against its mask. */
gboolean vs_count_segmentation(VsObserving *segmenter, const VsImage *image, const VsMask *truth,
                               VsBox box, VsConfusion *confusion, GError **error);
