/* What surfaces are made of. Colours are linear RGB. */
#pragma once

#include "engine/simulate/anatomy.h"

typedef struct {
    VsVec colour;
    VsVec bump;   /* added to the normal */
    VsVec ripple; /* added as well for highlights, which come from the wet film on top */
    float gloss;  /* the strength of sharp highlights */
    float sheen;  /* and of broad ones */
} VsFinish;

/* How one patient's tissue differs from another's. */
typedef struct {
    const VsAnatomy *anatomy;
    VsVec liver, fat, gallbladder, sheath;
    float bleeding; /* 0 to 1 */
} VsTissues;

VsSimulatedClass vs_material_class(VsMaterial material);
/* The simulator's look: one flat colour. */
VsFinish vs_material_plain(VsMaterial material);

VsTissues vs_tissues_choose(VsRandom *random, const VsAnatomy *anatomy);
/* The camera's look, at a point in the world. */
VsFinish vs_material_textured(VsMaterial material, const VsTissues *tissues, VsVec point);
