/* The one place where Verisim uses the network. It sends nothing but the request. */
#pragma once

#include "app/jobs/job.h"

/* `address` without the user and password that it may hold. */
char *vs_address_label(const char *address);
/* Exactly `size` bytes, as the job's progress. A transfer that is cut off goes on from there. */
GBytes *vs_download(VsJob *job, const char *address, gsize size, GError **error);
