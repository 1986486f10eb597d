/* A folder in which a project keeps one trained network, and a record that names it. */
#pragma once

#include "engine/base/tensor-set.h"

#include <json-glib/json-glib.h>

typedef struct {
    const char *folder, *record; /* their names */
} VsShelf;

gboolean vs_shelf_is_empty(const VsShelf *shelf, const char *project_folder);
/* Fails as vs_document_read() does. */
JsonObject *vs_shelf_record(const VsShelf *shelf, const char *project_folder, GError **error);
/* The path of the model that `record` is of. */
char *vs_shelf_find_model(const VsShelf *shelf, const char *project_folder, JsonObject *record,
                          GError **error);
/* Reads that path. Fails if it holds another model by now. */
VsTensorSet *vs_shelf_read_model(JsonObject *record, const char *path, GError **error);

/* For the job that trains one: a descriptor that keeps others out until it is closed, or -1. */
int vs_shelf_lock(const VsShelf *shelf, const char *project_folder, GError **error);
gboolean vs_shelf_is_locked(const VsShelf *shelf, const char *project_folder);
/* Replaces what it holds in one step. `record` gains what ties it to the model. */
gboolean vs_shelf_store(const VsShelf *shelf, const char *project_folder, const VsTensorSet *model,
                        JsonObject *record, GError **error);
