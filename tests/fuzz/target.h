/* A fuzz target is one file that defines this function. libFuzzer calls it, and so does replay.c.
 */
#pragma once

#include <glib.h>

/* Gives `input` to a parser. Any error is fine: only a crash, a leak or a hang is a finding. */
void vs_fuzz(GBytes *input);

/* For a parser that takes a path: a file that holds `input`, until the next call. */
const char *vs_fuzz_file(GBytes *input);

/* libFuzzer's way in, which driver.c defines. */
int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);
