/* An axis of steps with its marks, on which the user goes back in time. It follows the present
 * unless the user has gone back.
 *
 *   "moved"   void (VsTimeline *)   the user has chosen another step */
#pragma once

#include "ui/charts/marks.h"

#define VS_TYPE_TIMELINE (vs_timeline_get_type())
G_DECLARE_FINAL_TYPE(VsTimeline, vs_timeline, VS, TIMELINE, GtkDrawingArea)

enum { VS_PRESENT = G_MAXINT };

/* The handle rests on the checkpoints and forks among `marks`, on the steps in `previews` (int),
 * and at the end. It goes back to the present when `subject` changes. */
void vs_timeline_show(VsTimeline *self, const char *subject, int steps, GArray *marks,
                      const GArray *previews);
/* The chosen step, or VS_PRESENT. */
int vs_timeline_step(VsTimeline *self);
