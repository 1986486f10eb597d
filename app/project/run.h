/* A run folder, as docs/project-format.md describes it: its name, its place and its state. */
#pragma once

#include "app/project/project.h"
#include "engine/train/trainer.h"

typedef enum {
    VS_RUN_TRAINING,
    VS_RUN_PAUSED,
    VS_RUN_STOPPED, /* on request, or because its process was killed */
    VS_RUN_FINISHED,
    VS_RUN_FAILED,
} VsRunState;

/* From the step after `step` on, the setting `name` has the value `text`. */
typedef struct {
    int step;
    char *name;
    char *text;
} VsChange;

/* "KEY=VALUE" as its two parts, trimmed. Fails with VS_ERROR_INVALID_SETTING. */
GStrv vs_assignment_split(const char *assignment, GError **error);
/* Whether the setting decides what is saved or measured, and never the weights. */
gboolean vs_setting_only_observes(const char *name);

/* Whether `name` can be a run's. Touches no disk. Fails with VS_ERROR_INVALID_SETTING. */
gboolean vs_run_name_check(const char *name, GError **error);
/* Where the run is or would be. `name` must have passed the check. Touches no disk. */
char *vs_run_folder(const char *project_folder, const char *name);

/* The names of a project's runs, in natural order. */
GStrv vs_run_list(const char *project_folder);
/* The folder of a run that exists. Otherwise the error names the runs that there are. */
char *vs_run_find(const char *project_folder, const char *name, GError **error);
/* The absolute folder of a run that was trained, given as a name in the project or else a path. */
char *vs_run_locate(const char *project_folder, const char *name_or_folder, GError **error);
char *vs_run_model_path(const char *run_folder);
