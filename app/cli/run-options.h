/* The options that describe a new run, for every command that makes one. */
#pragma once

#include "app/jobs/train.h"

/* --method, --preset, --direction, --clean, --steps, --size, --seed, --set, --from and --at. */
extern const GOptionEntry vs_run_options[];

/* What they ask for, without `project` and `run`. It lasts as long as the process. */
VsTrainRequest vs_run_options_request(void);
