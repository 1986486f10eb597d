/* The process's streams and signals. */
#pragma once

#include "app/jobs/job.h"

/* Makes g_print() and g_printerr() write UTF-8 in any locale, without control characters. */
void vs_terminal_set_up(void);

/* Runs a job with its progress and notes on standard error. SIGINT, SIGTERM and SIGHUP cancel it.
 */
gboolean vs_terminal_run(VsJob *job, GError **error);
