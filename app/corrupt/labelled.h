/* Lays a dataset's masks, depth, poses, camera and mesh beside new pictures of its frames, as an
 * export does, so that the folder is a dataset too. A frame's picture is NAME.png, at the top. */
#pragma once

#include "app/datasets/dataset.h"

typedef struct VsLabelled VsLabelled;

/* `dataset` comes from a scan. It and `folder`, which is a staging's, must outlive the result. */
VsLabelled *vs_labelled_new(const VsDataset *dataset, const char *folder);
void vs_labelled_free(VsLabelled *labelled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsLabelled, vs_labelled_free)

/* Takes the frame at `index` in, on any thread. The scan has read its files, so it is a failure if
 * they can no longer be read. */
gboolean vs_labelled_add(VsLabelled *labelled, guint index, GError **error);
/* Describes the frames that were added, of which there must be one. */
gboolean vs_labelled_finish(VsLabelled *labelled, GError **error);
