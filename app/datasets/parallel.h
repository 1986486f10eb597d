/* Work on many files, spread over all cores. */
#pragma once

#include "app/datasets/scan.h"

/* Calls `work` for each index below `count`, in any order, and waits. Fails only when cancelled. */
gboolean vs_parallel_for(guint count, void (*work)(guint index, gpointer data), gpointer data,
                         const VsScanMonitor *monitor, GError **error);
