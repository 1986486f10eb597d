/* Edits of a project, for tests. Texts last until the test ends. */
#pragma once

#include "app/project/edit.h"
#include "tests/data/folders.h"

#define WORDS(...) ((const char *[]){__VA_ARGS__, NULL})

/* Both take the edit. */
gboolean try_editing(VsProject *project, VsEdit *change, GError **error);
void edit(VsProject *project, VsEdit *change);
/* Applies a class file of this text. */
gboolean try_classes(VsProject *project, const char *text, GError **error);
void edit_classes(VsProject *project, const char *text);

/* A reddish picture of the sample's size that no other `number` gives. */
void put_frame(const char *path, int number);
/* Such pictures under the names between spaces, numbered from `first`. */
void put_frames(const char *folder, const char *names, int first);
/* `folder` with one frame and a mask of three stripes. `names` has "value=name" between commas, or
 * is NULL. */
const char *put_labelled(const char *folder, guint32 left, guint32 middle, guint32 right,
                         const char *names);

/* The matched classes, such as "tip + shaft=tool, liver=liver". */
const char *list_matches(VsProject *project);
gboolean has_note(VsProject *project, const char *part);
