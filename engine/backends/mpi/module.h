/* The one symbol of the MPI module. */
#pragma once

#include "engine/backends/team.h"

#include <gmodule.h>

/* Waits for all ranks. Call it once in a process. */
typedef VsTeam *VsMpiJoin(GError **error);

G_MODULE_EXPORT VsMpiJoin vs_mpi_join;
