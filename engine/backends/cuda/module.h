/* What the loadable CUDA module exports. Nothing else in Verisim links to NVIDIA's libraries. */
#pragma once

#include "engine/backends/backend.h"

#include <gmodule.h>

typedef VsBackend *VsCudaOpen(const char *precision, const VsTeam *team, GError **error);

G_MODULE_EXPORT VsCudaOpen vs_cuda_open;
