/* What the tables in method.c name. */
#pragma once

#include "engine/methods/recipe.h"

/* contrastive.c */
void vs_build_cut(VsRecipe *recipe);
void vs_build_fastcut(VsRecipe *recipe);
void vs_build_src(VsRecipe *recipe);
void vs_build_srunit(VsRecipe *recipe);
/* A file each. */
void vs_build_negcut(VsRecipe *recipe);
void vs_build_cyclegan(VsRecipe *recipe);
void vs_build_gcgan(VsRecipe *recipe);
void vs_build_distancegan(VsRecipe *recipe);
void vs_build_local_global(VsRecipe *recipe);
/* sesim.c */
void vs_build_fesim(VsRecipe *recipe);
void vs_build_lesim(VsRecipe *recipe);

/* mask.c */
VsValue *vs_build_mask(VsRecipe *recipe, VsValue *source, VsValue *translation);
VsValue *vs_build_texture(VsRecipe *recipe, VsValue *source, VsValue *translation);
/* terms.c */
VsValue *vs_build_ss(VsRecipe *recipe, VsValue *source, VsValue *translation);
VsValue *vs_build_scc(VsRecipe *recipe, VsValue *source, VsValue *translation);
VsValue *vs_build_vgg(VsRecipe *recipe, VsValue *source, VsValue *translation);
