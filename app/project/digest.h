/* Checksums of files, which tell their content whatever their place or age. */
#pragma once

#include <glib.h>

/* The SHA-256 in hex. The process reads a file again only once it has changed. Runs on any thread,
 * and fails as vs_file_read() does. */
char *vs_file_digest(const char *path, GError **error);

/* Adds a text to a checksum so that it does not run into the next. */
void vs_checksum_add(GChecksum *checksum, const char *format, ...) G_GNUC_PRINTF(2, 3);
