/* The jobs that evaluate runs, and that bring back a project's last evaluation. */
#pragma once

#include "app/evaluate/options.h"
#include "app/evaluate/report.h"
#include "app/jobs/engine.h"
#include "app/jobs/job.h"
#include "app/project/project.h"

#define VS_EVALUATION_ERROR (vs_evaluation_error_quark())
GQuark vs_evaluation_error_quark(void);

typedef enum {
    VS_EVALUATION_ERROR_MISSING,
    VS_EVALUATION_ERROR_STALE, /* or damaged: evaluating again cures both */
} VsEvaluationError;

/* Where a project keeps its evaluations. */
char *vs_evaluation_folder(const char *project_folder);

/* `runs` has one name or more. The job computes what it can, and fails if that is nothing. What is
 * finished is kept, so after a stop the same job goes on from there. It saves the report's files
 * into `out`, unless that is NULL. */
VsJob *vs_evaluate_job_new(VsEngine *engine, const char *project_folder, const char *const *runs,
                           const VsEvaluateOptions *options, const char *out);
/* Never gives a stale report: it then fails in VS_EVALUATION_ERROR, saying what has changed. It
 * saves into `out` likewise. */
VsJob *vs_last_evaluation_job_new(const char *project_folder, const char *out);

/* Of either job. */
VsReport *vs_evaluation_job_report(VsJob *job);

/* The rest is for a job's thread. */

/* Measures any number of runs, to choose among them: eval-1, edge correlation and realism, never on
 * the test split. It shares the kept results, and leaves the last evaluation alone. */
VsReport *vs_measure_candidates(VsJob *job, VsEngine *engine, const char *project_folder,
                                const char *const *runs, VsEvaluateOptions options, GError **error);
/* Fails if something that the report came from has changed, and says what. */
gboolean vs_report_check_current(VsJob *job, const char *project, const VsReport *report,
                                 GError **error);
