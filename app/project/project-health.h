/* What is wrong with a project's frames when they are seen together. */
#pragma once

#include "app/project/project.h"

/* Sets both domains' `problems`, and adds to `notes`. */
void vs_snapshot_check_health(VsProjectSnapshot *snapshot);

/* Why a frame is left out when it is for a problem of this kind. */
VsLeftOutReason vs_left_out_reason(VsProblemKind kind);
/* The VsFrames that have such a problem, or that were left out for one. */
GPtrArray *vs_frames_with_problem(const VsDomainContent *content, VsProblemKind kind);
