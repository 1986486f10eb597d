/* Poses mean something only within one mesh. This sorts a project's posed virtual frames by theirs.
 */
#pragma once

#include "app/project/project.h"

/* Folders whose mesh.stl or mesh.obj is the same file, or else one video of a folder without. */
typedef struct {
    char *mesh;        /* its path, or NULL */
    char *mesh_digest; /* likewise */
    GPtrArray *frames; /* VsFrame that have a pose and are not left out, of any split */
} VsAnatomy;

typedef struct {
    GPtrArray *list;
    GHashTable *by_frame;
} VsAnatomies;

/* `snapshot` must outlive them. */
VsAnatomies *vs_anatomies_new(const VsProjectSnapshot *snapshot);
void vs_anatomies_free(VsAnatomies *anatomies);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsAnatomies, vs_anatomies_free)

/* These give NULL if there is none. */
const VsAnatomy *vs_anatomy_of_frame(const VsAnatomies *anatomies, const VsFrame *frame);
const VsAnatomy *vs_anatomy_of_mesh(const VsAnatomies *anatomies, const char *digest);
/* Why a real frame may have none of them. */
const char *vs_why_no_anatomy(const VsAnatomies *anatomies);
/* The digest of the mesh in a dataset's folder. */
char *vs_folder_mesh_digest(const char *folder);

/* Its frames, but for those whose `group` is in the set `paths`. If that leaves none, it gives all,
 * and sets `kept`. */
GPtrArray *vs_anatomy_without(const VsAnatomy *anatomy, GHashTable *paths, gboolean *kept);

/* The frames that `wanted` means: a mesh, a folder of virtual frames or one's video. With NULL, the
 * only anatomy there is. Fails rather than choose among patients. `mesh` may get NULL. */
GPtrArray *vs_anatomies_choose(const VsAnatomies *anatomies, const char *wanted, const char **mesh,
                               GError **error);

/* Between two cameras, in mm. */
double vs_pose_distance(const double *a, const double *b);
