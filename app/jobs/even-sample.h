/* Bounding the frames that a job works on, the same way each time. */
#pragma once

#include <glib.h>

/* At most `limit` of `items`, evenly spread. */
GPtrArray *vs_even_sample(const GPtrArray *items, guint limit);
