/* How the commands that write pictures name the files that they passed over. */
#pragma once

#include "app/cli/command.h"

/* Adds each VsSkippedFile to the answer's text, and to its member "skipped". */
void vs_tell_skipped(VsCall *call, const GPtrArray *skipped);
