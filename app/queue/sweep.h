/* A sweep's sweeps/NAME/sweep.json: its grid and its runs. */
#pragma once

#include "app/jobs/train.h"
#include "app/queue/grid.h"

typedef struct {
    char *run, *ticket;
    JsonObject *values; /* the method and all its settings, as texts */
    gboolean steered;   /* away from those; not stored, but found when results are gathered */
} VsSweepRun;

typedef struct {
    char *name;
    char *preset;
    char *from, *at; /* what they fork, as in an entry */
    char *features;  /* as in VsEvaluateOptions */
    int frames;
    GPtrArray *grid; /* all values that were ever asked for */
    GPtrArray *runs; /* VsSweepRun */
} VsSweep;

VsSweep *vs_sweep_new(const char *name);
void vs_sweep_free(VsSweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsSweep, vs_sweep_free)

/* Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_sweep_name_check(const char *name, GError **error);
char *vs_sweep_folder(const char *project_folder, const char *name);

/* The run with these values on all axes, or NULL. */
VsSweepRun *vs_sweep_find(const VsSweep *sweep, JsonObject *values);
/* The names of the axes on which its runs differ, but for the seed. They belong to the sweep. */
GPtrArray *vs_sweep_varying(const VsSweep *sweep);
/* Such as "cut, lambda_ss=2", with `between` for the comma, of those `axes` that the run has. */
char *vs_sweep_label(const VsSweepRun *run, const GPtrArray *axes, const char *between);

/* These wait on the disk. */

gboolean vs_sweep_exists(const char *project_folder, const char *name);
/* In natural order. */
GStrv vs_sweep_list(const char *project_folder);
VsSweep *vs_sweep_read(const char *project_folder, const char *name, GError **error);
gboolean vs_sweep_write(const VsSweep *sweep, const char *project_folder, GError **error);
/* Whether the project has this very run, trained to its end. */
gboolean vs_sweep_run_is_finished(const VsSweepRun *run, const char *project_folder);
