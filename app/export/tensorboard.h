/* TensorBoard's event files, with scalars only. Times are in seconds since 1970. */
#pragma once

#include <glib.h>

/* How a file begins. A TensorBoard that is running drops the steps of the folder's older files. */
void vs_events_begin(GString *file, double time);
/* Adds a value to the `summary` of a step. */
void vs_events_add_scalar(GString *summary, const char *tag, float value);
/* Moves that summary into the file. */
void vs_events_add_step(GString *file, double time, int step, GString *summary);
