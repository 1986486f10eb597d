/* Keeps what Verisim writes out of the folders that a project reads. */
#pragma once

#include "app/project/project.h"

/* Fails with VS_ERROR_BAD_INPUT if `out` is, or lies in, a folder of frames or masks. */
gboolean vs_snapshot_check_outside(const VsProjectSnapshot *snapshot, const char *out,
                                   GError **error);
