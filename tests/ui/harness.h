/* Runs the studio in this process, on an X server of its own, with an empty home and no bus. */
#pragma once

#include <gio/gio.h>

/* Calls `body` from the application's main loop, where it may open windows and turn the loop.
 * Returns its status once the application has shut down. */
int vs_harness_run(int (*body)(void));

/* Starts a program that ends when this one does, if not before. Its output goes to a pipe. */
GSubprocess *vs_harness_spawn(const char *const *command);
