/* Laparoscopic instruments, at their true sizes in millimetres. */
#pragma once

#include "engine/simulate/raster.h"

typedef enum {
    VS_INSTRUMENT_GRASPER,
    VS_INSTRUMENT_HOOK,
    VS_INSTRUMENT_DISSECTOR,
    VS_INSTRUMENT_CLIP_APPLIER,
    VS_INSTRUMENT_IRRIGATOR,
} VsInstrumentKind;

typedef struct {
    VsInstrumentKind kind;
    VsVec tip;
    VsVec to_port; /* a unit vector along the shaft */
    float roll;    /* about the shaft, in radians; at 0 the tip lies flat to a view along z */
    float opening; /* of each jaw, in radians */
} VsInstrument;

void vs_instrument_draw(const VsInstrument *instrument, VsRaster *raster);
