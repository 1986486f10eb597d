/* The job that makes a review: it draws the sample, keeps its pictures and stores the key. */
#pragma once

#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/project/project.h"
#include "app/review/review.h"

enum { VS_REVIEW_DEFAULT_COUNT = 50, VS_REVIEW_DEFAULT_REPEATS = -1 };

typedef struct {
    VsReviewKind kind;
    const char *const *runs; /* ends with NULL; a comparison needs two or more */
    guint count;             /* of items with the repeats; fewer if the frames run out */
    int repeats;             /* how many of those are shown a second time; by default one in ten */
    gboolean worst_first;    /* only in a quality review of scored runs */
    guint64 seed;
} VsReviewRequest;

/* Touches no disk. Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_review_request_check(const VsReviewRequest *request, GError **error);
/* `to_virtual` of its runs have that direction. */
gboolean vs_review_check_direction(const VsReviewRequest *request, guint to_virtual,
                                   GError **error);

VsJob *vs_review_job_new(VsEngine *engine, VsProject *project, const VsReviewRequest *request);
VsReview *vs_review_job_result(VsJob *job);
