/* Carries a run's list of frames to another folder, project or machine. */
#pragma once

#include "app/project/project.h"

#include <json-glib/json-glib.h>

#define VS_RUN_FRAMES "frames.json"
#define VS_RUN_MASKS "masks"
#define VS_RUN_CLEAN "clean" /* the list in it beside those of the two domains */
/* The project's folder of them, and the key that says that the clean frames are from there. */
#define VS_PSEUDO_LABELS "pseudo-labels"

typedef struct {
    const char *project_folder;
    const VsProjectSnapshot *snapshot;
    const VsDataset *clean; /* where to look for clean frames; if NULL, among the real ones */
    gboolean nameless; /* writes no path or name, so frames can only be found by their pixels */

    /* What was found. */
    guint frames;
    guint missing;       /* neither in the project nor where they were */
    guint tested;        /* in the project's test split */
    char *first_missing; /* a path, which the caller frees */
    gboolean lacks_only_pseudo_labels;
} VsRunPlaces;

/* Adds to a frame's entry in the list what it is known by elsewhere. */
void vs_run_places_mark(JsonObject *entry, const VsFrame *frame);
/* Reads that back. 0 if the entry has none. */
guint64 vs_run_places_fingerprint(JsonObject *entry);

/* Copies frames.json and masks/ into a folder that is out of sight, with the paths that the frames
 * have in the project. A frame is known by its pixels, or in an older run by its name and size. */
gboolean vs_run_places_carry(VsRunPlaces *places, const char *from, const char *to, GError **error);

/* Reads the frames of a list that was carried, and gives the path of the first whose pixels, or
 * whose mask's size, are not those recorded. NULL if there is none. */
char *vs_run_places_find_changed(const char *run_folder);
