/* Files that are named after a step, as checkpoints and previews are. */
#pragma once

#include <glib.h>

char *vs_step_path(const char *folder, int step, const char *suffix);
/* The steps, as int and rising, that have a file with this suffix. */
GArray *vs_steps_in(const char *folder, const char *suffix);
/* Those steps with commas between. */
char *vs_steps_text(const GArray *steps);
/* Removes the temporary files of writes that were killed. Only for the run's writer. */
void vs_remove_temporaries(const char *folder);
