/* Text files as people save them. */
#pragma once

#include <glib.h>

/* The file as UTF-8 with \n after its lines, from UTF-8, UTF-16 or Windows-1252 and any line ends.
 * Fails with VS_ERROR_BAD_INPUT if it is no text, or above `limit` bytes. */
char *vs_text_file_read(const char *path, guint64 limit, GError **error);
