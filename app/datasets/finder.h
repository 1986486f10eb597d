/* Finds files whose names are known only roughly: whatever their case, padding and punctuation. */
#pragma once

#include <glib.h>

typedef struct VsFinder VsFinder;

/* It lists each folder once. Not for several threads. */
VsFinder *vs_finder_new(void);
void vs_finder_free(VsFinder *finder);

/* The file or folder that `way` leads to from `folder`, or NULL. Its last part may lack a picture's
 * extension, or be such as "*.csv". The result lasts as long as `finder`. */
const char *vs_finder_find(VsFinder *finder, const char *folder, const char *way);
