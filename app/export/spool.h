/* A file that is too large to be put together in memory. It grows piece by piece, so it belongs in
 * a folder that is not yet published. */
#pragma once

#include <json-glib/json-glib.h>

typedef struct {
    char *path;
    GString *text; /* not yet written: append to it */
} VsSpool;

VsSpool *vs_spool_new(const char *folder, const char *name);
void vs_spool_free(VsSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSpool, vs_spool_free)

/* Writes the text if there is much of it. */
gboolean vs_spool_drain(VsSpool *spool, GError **error);
/* Writes the text. */
gboolean vs_spool_flush(VsSpool *spool, GError **error);

/* JSON with long lists: the members of `head`, then lists of one object a line, then the end. */
void vs_spool_begin_json(VsSpool *spool, JsonObject *head);
void vs_spool_begin_list(VsSpool *spool, const char *key);
/* Starts the line of an element that the caller appends. */
void vs_spool_begin_element(VsSpool *spool);
gboolean vs_spool_add_element(VsSpool *spool, JsonObject *element, GError **error);
void vs_spool_end_list(VsSpool *spool);
gboolean vs_spool_end_json(VsSpool *spool, GError **error);
