/* The confusion table: in how many frames each labelled class looks like each other. It is worked
 * out only while it is on screen.
 *
 *   "chosen"   void (VsMixupTable *)   a cell was chosen */
#pragma once

#include <adwaita.h>

#include "app/distortion/findings.h"

#define VS_TYPE_MIXUP_TABLE (vs_mixup_table_get_type())
G_DECLARE_FINAL_TYPE(VsMixupTable, vs_mixup_table, VS, MIXUP_TABLE, AdwBin)

/* `scores` may be NULL. */
void vs_mixup_table_show(VsMixupTable *self, VsScores *scores, VsReading reading);
/* Only during "chosen". */
const VsMixup *vs_mixup_table_get_chosen(VsMixupTable *self);
