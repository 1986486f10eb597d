/* Depth and position of one translated frame at a time, for a page that shows them. */
#pragma once

#include "app/navigate/atlas.h"
#include "app/project/project.h"
#include "engine/metrics/fidelity.h"

/* Keeps the networks and atlases between jobs, for as long as those bring the same snapshot. */
#define VS_TYPE_NAVIGATOR (vs_navigator_get_type())
G_DECLARE_FINAL_TYPE(VsNavigator, vs_navigator, VS, NAVIGATOR, GObject)

VsNavigator *vs_navigator_new(VsEngine *engine, const char *project_folder);

/* A part that cannot be had is NULL. Frames are those of the job's snapshot. */
typedef struct {
    const VsFrame *partner; /* the virtual frame of the same view */
    VsImage *partner_image;

    VsPlanes *depth;       /* in mm, of the frame's size, and 0 outside its field of view */
    VsPlanes *depth_error; /* its distance from the truth, in mm, and NAN where there is none */
    VsDepthError miss;     /* comes with `depth_error` */
    char *no_depth;        /* why there is no `depth` */
    gboolean trainable;    /* a job from vs_depth_job_new() would mend that */

    VsMatch match; /* as `evaluate` finds it: not on the partner's path if there is another */
    VsImage *retrieved;
    const char *retrieval;   /* the network's name */
    GPtrArray *posed;        /* all virtual frames of the anatomy: a `group` is a path, in order */
    const double *true_pose; /* of the real frame */
    char *no_place;          /* why there is no `match.frame` */
} VsSight;

/* `translation` is that of the real `frame`, and of its size. It never trains a depth network. The
 * first job for an anatomy looks at all its virtual frames, and loses that work if cancelled. */
VsJob *vs_sight_job_new(VsNavigator *navigator, VsProjectSnapshot *snapshot, const VsFrame *frame,
                        VsImage *translation);
const VsSight *vs_sight_job_result(VsJob *job);
