/* How much of the host's memory is left. */
#pragma once

#include <glib.h>

/* In bytes, within the limits of a container or a cluster's job. */
guint64 vs_memory_left(void);
/* Fails with VS_ERROR_NO_MEMORY unless `bytes` fit in `left`. */
gboolean vs_memory_check(guint64 bytes, guint64 left, GError **error);
