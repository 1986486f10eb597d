/* Asks for the name and settings of a new run or a fork, and starts or queues it. */
#pragma once

#include <adwaita.h>

#include "ui/model/study.h"

#define VS_TYPE_NEW_RUN_DIALOG (vs_new_run_dialog_get_type())
G_DECLARE_FINAL_TYPE(VsNewRunDialog, vs_new_run_dialog, VS, NEW_RUN_DIALOG, AdwDialog)

/* The signal "started" says that the study now trains it. */
AdwDialog *vs_new_run_dialog_new(VsStudy *study);

enum { VS_FORK_NOW = G_MAXINT };

typedef struct {
    VsRunItem *parent;           /* a trained run */
    int step;                    /* one of its checkpoints, or VS_FORK_NOW if it is live */
    const char *setting, *value; /* a change to begin with, or NULL */
} VsForkStart;

AdwDialog *vs_fork_dialog_new(VsStudy *study, VsForkStart start);
