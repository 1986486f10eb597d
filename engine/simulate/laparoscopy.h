/* One moment of an operation: a patient, the instruments at work, and where the scope is. */
#pragma once

#include "engine/simulate/anatomy.h"
#include "engine/simulate/instrument.h"

typedef struct {
    VsAnatomy anatomy;
    VsInstrument instruments[3];
    int instrument_count;
    VsCamera camera;
} VsLaparoscopy;

/* The stream for one `purpose` in a frame. The looks share none, so their frames are unpaired. */
VsRandom vs_frame_stream(const VsSimulation *simulation, int index, const char *purpose);

VsLaparoscopy vs_laparoscopy_choose(const VsSimulation *simulation, int index);
VsRaster *vs_laparoscopy_draw(const VsLaparoscopy *scene, VsSize size, GError **error);
