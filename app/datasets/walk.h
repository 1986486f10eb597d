/* Listing the files under a folder, with the roles that their names and places suggest. */
#pragma once

#include "app/datasets/survey.h"

/* Adds to the survey's pictures and documents. Pictures have `role` unless a name says otherwise.
 * `avoid` is the real path of a folder not to enter, or NULL. Fails if `folder` itself cannot be
 * listed, or when cancelled. */
gboolean vs_walk(VsSurvey *survey, const char *folder, VsRole role, const char *avoid,
                 GError **error);
