/* What all test programs share. */
#pragma once

#include <glib.h>

/* The path of a reference file that is kept outside the project, such as "golden/input.png".
 * Where it is absent, marks the test as skipped and returns NULL. */
char *vs_test_shared_path(const char *relative);

/* A new empty folder, which goes with all its content when the test ends. */
const char *vs_test_folder(void);
