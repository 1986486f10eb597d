/* Writing a ZIP archive, without compression. Equal entries give equal bytes. */
#pragma once

#include <glib.h>

typedef struct archive VsZip;

/* The archive's bytes are appended to `into`, which may be emptied between calls. */
VsZip *vs_zip_new(GString *into);
/* `name` is UTF-8. */
gboolean vs_zip_add(VsZip *zip, const char *name, const void *data, gsize size, GError **error);
gboolean vs_zip_finish(VsZip *zip, GError **error);
void vs_zip_free(VsZip *zip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsZip, vs_zip_free)
