/* Distortion in the direction to-virtual, where frames need no label: the openings of a real frame
 * must be those of its translation. docs/distortion-method.md gives the method. */
#pragma once

#include "app/jobs/translations.h"
#include "app/project/numbering.h"
#include "engine/distortion/distortion.h"

/* Changes whenever the maps would. */
#define VS_OPENINGS_METHOD "openings 1"

enum { VS_OPENINGS_SIGNALS = 1 << VS_SIGNAL_COMBINED | 1 << VS_SIGNAL_STRUCTURE };

/* Names the classes of such maps. It numbers no mask. */
VsNumbering *vs_openings_numbering(const VsProjectSnapshot *snapshot);
/* Such as "an opening appeared". */
const char *vs_openings_sentence(guint8 label, guint8 looks);

/* From any thread. A file that cannot be read fails with VS_ERROR_BAD_INPUT. */
VsDistortion *vs_openings_judge(VsTranslations *translations, const VsFrame *frame, GError **error);
