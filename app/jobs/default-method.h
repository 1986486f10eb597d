/* The method of a new run that names none. */
#pragma once

#include "app/jobs/job.h"
#include "app/project/project.h"

#define VS_DEFAULT_TO_VIRTUAL "local-global"

/* "constructs+mask" under `quick`, where it measured best, if the renders have masks; otherwise
 * "constructs". Touches no disk. */
const char *vs_default_method(const VsProjectSnapshot *snapshot, const char *preset);
/* What that gives for renders that have masks. */
const char *vs_default_method_for_masks(const char *preset);
/* The first once its weights are on this machine. If they cannot be had, it is "constructs", and
 * the job says why. Where `assignments` ask for to-virtual, it is "local-global". Fails only if the
 * job is cancelled. */
const char *vs_default_method_fetch(VsJob *job, const VsProjectSnapshot *snapshot,
                                    const char *preset, const char *const *assignments,
                                    GError **error);
