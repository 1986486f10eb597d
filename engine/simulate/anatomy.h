/* The right upper abdomen during a cholecystectomy, with the gallbladder's fundus pushed up so
 * that the liver's underside faces the scope.
 *
 * Lengths are millimetres. The origin is near the gallbladder's neck; x points to the patient's
 * left, y up to the front wall, and z to the feet. */
#pragma once

#include "engine/simulate/dice.h"
#include "engine/simulate/raster.h"

typedef struct {
    VsVec pattern;    /* where in the noise this patient's shapes and textures are taken from */
    float fatness;    /* 0 to 1 */
    float dissection; /* 0 to 1: how much fat is stripped from the cystic duct and artery */

    float edge_height; /* of the liver, where the fundus lifts it */
    float right_bulge, quadrate_bulge;
    float fissure_x; /* where the round ligament parts the liver */

    float girth; /* the gallbladder's largest radius */
    VsVec fundus, body, pouch, neck;
    VsVec pinch;    /* where a grasper takes hold of the pouch */
    VsVec pull;     /* and how far it draws that point out, if it does */
    VsVec junction; /* where the cystic duct enters the hepatoduodenal ligament */
} VsAnatomy;

VsAnatomy vs_anatomy_choose(VsRandom *random, float least_fatness);
void vs_anatomy_draw(const VsAnatomy *anatomy, VsRaster *raster);
