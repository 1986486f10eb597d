/* Cutting videos into pictures. `path` is a video or a folder with videos in it. */
#pragma once

#include "app/jobs/job.h"
#include "app/video/frame-source.h"

/* Writes the frames into `out`, which must be new or empty, and gets all of them or none. Without
 * an `out` it only plans. */
VsJob *vs_frames_job_new(const char *path, const VsSelection *selection, const char *out);

typedef struct {
    VsFramePlan *plan;
    guint fates[VS_FATE_COUNT]; /* zeros if it only planned */
} VsFramesResult;

const VsFramesResult *vs_frames_job_result(VsJob *job);

/* The rest is for other jobs, on their thread. */

/* Reads the footage, unless `selection` has it, and plans. */
VsFramePlan *vs_plan_frames(VsJob *job, const char *path, const VsSelection *selection,
                            GError **error);
/* Notes the count and the cost of a plan that is to be written into `out`, or fails if it cannot.
 */
gboolean vs_announce_frames(VsJob *job, const VsFramePlan *plan, const char *out, GError **error);
/* Notes the videos whose text is masked, or that are taken for renders. The call above does that
 * too. */
void vs_announce_masking(VsJob *job, const VsFramePlan *plan);
/* Cuts into a folder inside the project, which need not exist yet, and returns that folder. One
 * `path` always gets the same one, which a second cut adds to. `selection` may be NULL. What was
 * dropped, and any problem, becomes a note. */
char *vs_cut_into_project(VsJob *job, const char *path, const VsSelection *selection, gboolean real,
                          const char *project_folder, GError **error);

/* A sentence on the frames that were dropped, or NULL if none was. In a translation, those from
 * out of the body are `blackened` instead. */
char *vs_fates_text(const guint *fates, gboolean blackened);
