/* Keeps what a run leaves behind evenly spread over its steps. */
#pragma once

#include <glib.h>

/* Of rising `steps`, the index of the one whose loss leaves the smallest gap. That is never the
 * first, the last or the step `spared`: 0 if there is no other. */
guint vs_most_crowded_step(const int *steps, guint count, int spared);
