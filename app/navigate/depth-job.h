/* The job that trains a project's depth network, stores it and checks it on held-out frames. */
#pragma once

#include "app/navigate/depth-net.h"

VsJob *vs_depth_job_new(VsEngine *engine, const char *project_folder,
                        const VsSegmentOptions *options);

typedef struct {
    VsDepthNet *net; /* it is ready */
    guint held_out;  /* how many virtual frames it was checked on; may be 0 */
    VsSplit split;   /* theirs */
    VsDepthError error;
} VsDepthResult;

const VsDepthResult *vs_depth_job_result(VsJob *job);
