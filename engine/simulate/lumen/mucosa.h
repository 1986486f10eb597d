/* The lining of a lumen, as a scope sees it. All of it is fixed to the wall. Colours are linear. */
#pragma once

#include "engine/simulate/lumen/organ.h"
#include "engine/simulate/lumen/wall.h"
#include "engine/simulate/material.h"

/* How one patient's differs from another's. */
typedef struct {
    VsOrgan organ;
    VsVec pale, flushed, secretion;
    VsVec pattern;
    float vessel_spacing;
} VsMucosa;

VsMucosa vs_mucosa_choose(VsOrgan organ, guint64 seed);
/* Detail that is finer than `footprint`, the size of a pixel there, fades rather than flickers. */
VsFinish vs_mucosa_finish(const VsMucosa *mucosa, const VsSpot *spot, float footprint);
