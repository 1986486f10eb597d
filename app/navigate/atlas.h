/* Finding where a picture was taken, by the posed virtual frame that is most like it. Only jobs use
 * it, since calls wait. */
#pragma once

#include "app/datasets/dataset.h"
#include "app/jobs/engine.h"
#include "app/jobs/job.h"

/* A camera that is nearer than this to the truth, in mm, is registered. */
#define VS_REGISTERED_MM 5.0

/* The network that describes pictures. */
typedef struct VsRetrieval VsRetrieval;

VsRetrieval *vs_retrieval_new(VsJob *job, VsEngine *engine, GError **error);
void vs_retrieval_free(VsRetrieval *retrieval);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsRetrieval, vs_retrieval_free)

/* For people. */
const char *vs_retrieval_name(const VsRetrieval *retrieval);
/* Differs whenever its matches might. */
const char *vs_retrieval_identity(const VsRetrieval *retrieval);

typedef struct VsAtlas VsAtlas;

/* `frames` is not empty, and all have poses in one mesh. They and `retrieval` must outlive it.
 * Their descriptions are kept in the project's cache. */
VsAtlas *vs_atlas_new(VsJob *job, VsRetrieval *retrieval, const char *project_folder,
                      GPtrArray *frames, GError **error);
void vs_atlas_free(VsAtlas *atlas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsAtlas, vs_atlas_free)

typedef struct {
    const VsFrame *frame;         /* NULL if there was none to choose */
    double pose[VS_POSE_NUMBERS]; /* its pose, rolled about the line of sight to fit the picture */
    double score;                 /* from -1 to 1 */
    double margin; /* over the best frame that is not within VS_REGISTERED_MM of it, or NAN */
} VsMatch;

/* For `view` in a picture of the virtual look. `except` is a frame not to choose, or NULL. Several
 * threads may call it at once. */
gboolean vs_atlas_find(const VsAtlas *atlas, const VsImage *image, VsBox view,
                       const VsFrame *except, VsMatch *match, GError **error);
