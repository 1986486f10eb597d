/* Puts what a probe has read into a run's records. */
#pragma once

#include "app/project/run-monitor.h"
#include "engine/train/term-probe.h"

/* FALSE, with nothing added, if a gradient was not finite. A full history is thinned evenly. */
gboolean vs_reading_add_shares(const VsProbeReading *reading, int step, VsRunMonitor *record);
/* Scales the reading's maps as vs_push_read() gives them, and writes them. */
gboolean vs_reading_write_pushes(VsProbeReading *reading, int step, const char *run_folder,
                                 GError **error);
