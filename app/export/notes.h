/* What each frame leaves for the files that describe all of them, such as its COCO annotations. The
 * notes pass through the export's folder, so that any rank can leave them and none holds them all.
 */
#pragma once

#include <glib.h>

typedef struct VsNotes VsNotes;

VsNotes *vs_notes_new(const char *folder, int rank);
void vs_notes_free(VsNotes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsNotes, vs_notes_free)

/* From any thread. `name` is the item's. */
gboolean vs_notes_add(VsNotes *notes, const char *name, const char *note, GError **error);
/* Every rank calls this after its last note. */
gboolean vs_notes_flush(VsNotes *notes, GError **error);

/* Then rank 0 opens those of all `ranks`, reads them, and at last removes their files. */
gboolean vs_notes_gather(VsNotes *notes, int ranks, GError **error);
/* Empty if the item left none. */
const char *vs_notes_find(const VsNotes *notes, const char *name);
gboolean vs_notes_remove(VsNotes *notes, GError **error);
