/* The frozen, pretrained network that the setting `feature_network` names. */
#pragma once

#include "engine/methods/recipe.h"

/* Its block of the store. Only the layers that a run reads are there. */
#define VS_FEATURES_BLOCK "pretrained"

enum { VS_MAX_FEATURE_MAPS = 3 };

typedef struct {
    int count;
    VsValue *maps[VS_MAX_FEATURE_MAPS];
} VsFeatures;

/* One map at a quarter of the picture's size. */
VsValue *vs_content_features(const VsRecipe *recipe, VsValue *picture);
/* Maps at a quarter and an eighth. Terms that ask for one picture share the pass. */
VsFeatures vs_structure_features(const VsRecipe *recipe, VsValue *picture);
