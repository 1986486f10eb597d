/* The job that takes in another tool's translations as a run, or renews such a run. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/project.h"

typedef struct {
    guint images;               /* frames that have a translation now */
    guint companions;           /* pictures that were passed over, such as CycleGAN's real_A */
    gboolean renewed;           /* the run was there already */
    const GPtrArray *unmatched; /* VsProblem: pictures that are not used */
    GPtrArray *missing;         /* the names of the frames that are in use and have none */
} VsAddTranslatedResult;

/* Fails, and changes nothing, unless some picture is that of a frame of `source`. */
VsJob *vs_add_translated_job_new(const char *project, const char *run, const char *folder,
                                 VsDomainKind source);
const VsAddTranslatedResult *vs_add_translated_job_result(VsJob *job);
/* The counts, in a few sentences. */
char *vs_add_translated_summary(const VsAddTranslatedResult *result);
