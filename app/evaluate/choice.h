/* Which frames an evaluation is made on. */
#pragma once

#include "app/evaluate/evaluation.h"

/* Sets the evaluation's samples, and notes what speaks against them. It needs the contenders, and
 * to-real the segmenter. Fails if there is no frame to translate. */
gboolean vs_evaluation_choose_frames(VsEvaluation *evaluation, GError **error);
