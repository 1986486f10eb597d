/* The manifest of one of our exports, which holds whatever its format cannot. */
#pragma once

#include "app/datasets/survey.h"

typedef struct VsManifestIn VsManifestIn;

/* Looks in the dataset's folder and just above, and gives the pictures that it lists their roles.
 * NULL if there is none that lists any of them. */
VsManifestIn *vs_manifest_in_open(VsSurvey *survey);
void vs_manifest_in_free(VsManifestIn *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsManifestIn, vs_manifest_in_free)

/* Gives the frames their names, groups, splits, depth and poses, and the dataset its camera. */
void vs_manifest_in_describe(const VsManifestIn *manifest, VsSurvey *survey);
/* Gives them their labels, under the class values that they had before the export. */
gboolean vs_manifest_in_label(const VsManifestIn *manifest, VsSurvey *survey, GError **error);
