/* How the commands describe frames and what is wrong with them. */
#pragma once

#include "app/cli/command.h"
#include "app/datasets/dataset.h"

/* How many there are, in which splits, and their classes' shares. */
void vs_say_frames(VsCall *call, const char *title, const GPtrArray *frames,
                   const GPtrArray *classes);
/* Adds a file to the answer's text and to `array`. `kind` may be NULL. */
void vs_tell_problem(VsCall *call, JsonArray *array, const char *path, const char *kind,
                     const char *cause);
/* The same for each VsProblem, under a heading that counts them. */
void vs_tell_problems(VsCall *call, JsonArray *array, const GPtrArray *problems);
