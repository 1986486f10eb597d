/* A process that mpirun or srun has started as one of several. */
#pragma once

#include "engine/backends/team.h"

typedef struct {
    int rank, size; /* 0 of 1 for an ordinary process */
} VsTask;

/* What the launcher says in the environment. Never touches MPI. */
VsTask vs_launched_task(void);

/* Loads MPI, and waits for the other tasks. Call it once, and only as one of several. */
VsTeam *vs_team_join(GError **error);
