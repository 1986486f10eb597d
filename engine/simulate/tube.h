/* Long shapes with a round or oval section: ducts, organs, ligaments, the parts of instruments. */
#pragma once

#include "engine/simulate/raster.h"

enum { VS_TUBE_MAX_KNOTS = 12 };

typedef struct {
    VsVec centre;
    float radius; /* 0 closes an end with a dome */
} VsKnot;

typedef struct {
    VsKnot knots[VS_TUBE_MAX_KNOTS];
    int count;
    gboolean straight; /* between knots, instead of a curve through them */
    VsVec across;      /* any direction that the tube never runs in */
    float flattening;  /* the share of the radius that is lost along `across` */
    float lumpiness;   /* the share of the radius that lumps add and creases take */
    VsVec lump_size;
    VsVec pattern;     /* where in the noise the lumps are taken from */
    VsVec pinch, pull; /* the surface around `pinch` is drawn out by `pull` */
} VsTube;

/* Draws quads that are about `spacing` across where the tube is thickest. */
void vs_tube_draw(VsRaster *raster, VsMaterial material, const VsTube *tube, float spacing);
