/* What a user can ask of an evaluation. */
#pragma once

#include "app/segment/segment.h"

#include <json-glib/json-glib.h>

enum { VS_EVALUATE_FRAMES = 1000, VS_EVALUATE_STEPS = 500 };

/* Zeros stand for the defaults. */
typedef struct {
    gboolean paper;       /* the paper's protocol, which includes `downstream` */
    int frames;           /* of each domain, at most */
    guint64 seed;         /* of the intervals and the segmenters */
    const char *features; /* a pretrained network's name, or "none" */
    gboolean no_baseline;
    gboolean spares_test; /* for choosing settings: no frame of the test split takes part */

    /* For every segmenter that is trained. */
    int steps;
    VsSize size;
    const char *encoder;

    gboolean downstream;       /* eval-2. Each of the following asks for it too */
    const char *class;         /* the one class to segment, by name or number */
    float max_distortion;      /* also learn without the frames that score higher */
    gboolean ignore_distorted; /* also learn without the distorted pixels */
} VsEvaluateOptions;

/* Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_evaluate_options_check(const VsEvaluateOptions *options, GError **error);

VsSegmentOptions vs_evaluate_segmenters(const VsEvaluateOptions *options);
gboolean vs_evaluate_measures_realism(const VsEvaluateOptions *options);
gboolean vs_evaluate_filters(const VsEvaluateOptions *options);

/* With what one option implies of another filled in. */
JsonObject *vs_evaluate_options_to_json(const VsEvaluateOptions *options);
/* Its texts last as long as `json`. */
VsEvaluateOptions vs_evaluate_options_from_json(JsonObject *json);
