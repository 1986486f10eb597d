/* The depth network that a project keeps in depth/. It learns from the virtual frames of the train
 * split. Only jobs use it, since calls wait. */
#pragma once

#include "app/segment/segment.h"
#include "engine/metrics/fidelity.h"

/* It never changes, so any thread may read it. */
typedef struct {
    VsSegmenterState state;
    char *reason;       /* why it is not ready, without a path if it is impossible; else NULL */
    GPtrArray *learned; /* VsFrame of the snapshot */
    char *fingerprint;  /* of those and their depth */

    /* Only if it is ready. */
    const char *identity; /* the model's SHA-256 */
    JsonObject *record;   /* depth.json */
    char *model_path;
} VsDepthNet;

/* Whether it has a depth map, and that has a unit. */
gboolean vs_frame_has_depth_in_mm(const VsFrame *frame);
/* Those of the virtual frames in a split that have, and are not left out. */
GPtrArray *vs_depth_frames(const VsProjectSnapshot *snapshot, VsSplit split);

/* Never fails, and needs no engine. `snapshot` must outlive it. */
VsDepthNet *vs_depth_net_open(const char *project_folder, const VsProjectSnapshot *snapshot);
void vs_depth_net_free(VsDepthNet *net);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsDepthNet, vs_depth_net_free)
/* Differs once another has been stored. It is far cheaper than opening. */
char *vs_depth_net_stamp(const char *project_folder);

/* Trains and stores a new one, which `net` then is. On failure the project keeps what it had. */
gboolean vs_depth_net_train(VsDepthNet *net, VsJob *job, VsEngine *engine,
                            const char *project_folder, const VsSegmentOptions *options,
                            GError **error);
/* Loads it, after training it if it is not ready, which the job announces. */
VsObserving *vs_depth_net_load(VsDepthNet *net, VsJob *job, VsEngine *engine,
                               const char *project_folder, const VsSegmentOptions *options,
                               GError **error);

/* The depth in mm of `view` in a picture, at `size`. */
VsPlanes *vs_depth_estimate(VsObserving *net, const VsImage *image, VsBox view, VsSize size,
                            GError **error);
/* The part of a frame's depth map that `view` is of a picture of `size`, in the map's own pixels.
 */
VsPlanes *vs_depth_read_view(const VsFrame *frame, VsBox view, VsSize size, GError **error);
/* Compares the estimate with that part of the depth map of `truth`. */
gboolean vs_depth_measure(VsObserving *net, const VsImage *image, VsBox view, const VsFrame *truth,
                          VsDepthError *miss, GError **error);
