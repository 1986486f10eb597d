/* All that is done for one stretch: fit, judge, restyle, render and write. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/project/document.h"
#include "app/splat/options.h"
#include "engine/base/tensor-set.h"

#define VS_SPLAT_IMAGES "images"
#define VS_SPLAT_MODELS "models"

/* What the stretches share. */
typedef struct {
    VsJob *job;
    VsEngine *engine;
    VsSplatOptions options;
    const VsTensorSet *weights; /* of the options' features; NULL without style steps */
    const GPtrArray *real;      /* VsFrame */
    const char *from;           /* as in a VsSplatRequest */
    const char *folder;         /* which has the two above */
} VsSplatWork;

/* The PLY file that the stretch of that `number`, from 1, starts from. */
char *vs_stretch_start_path(const char *from, guint number);
/* Describes the result in `entry`. */
gboolean vs_stretch_model_make(const VsSplatWork *work, const GPtrArray *stretch, guint number,
                               JsonObject *entry, GError **error);
