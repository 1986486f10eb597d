/* The process's streams and signals. */
#pragma once

#include "app/jobs/job.h"

/* Makes g_print() and g_printerr() write UTF-8 in any locale, without control characters. Of
 * several tasks, only the first has a standard output. */
void vs_terminal_set_up(void);

/* Runs a job with its progress and notes on standard error. SIGINT, SIGTERM, SIGHUP and SIGUSR1
 * cancel it. */
gboolean vs_terminal_run(VsJob *job, GError **error);
