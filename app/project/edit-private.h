/* What a kind of edit is made of. Only app/project includes this. */
#pragma once

#include "app/project/database.h"
#include "app/project/edit.h"

typedef struct {
    VsDatabase *database;
    const VsProjectSnapshot *snapshot; /* of the store just before this edit */
    const GArray *added;               /* the ids of the datasets that the change has taken in */
    GPtrArray *notes;
    const VsScanMonitor *monitor; /* may be NULL */
} VsEditing;

typedef struct {
    gboolean (*prepare)(gpointer state, GError **error); /* before any scan; may be NULL */
    gboolean (*apply)(gpointer state, const VsEditing *editing, GError **error);
    GDestroyNotify clear; /* frees what `state` points to; may be NULL */
} VsEditKind;

/* Copies the `size` bytes of `state`. */
VsEdit *vs_edit_new(const VsEditKind *kind, gconstpointer state, gsize size);
gboolean vs_edit_apply(VsEdit *edit, const VsEditing *editing, GError **error);

/* Returns FALSE, having said that `name` is in both domains. */
gboolean vs_fail_in_both_domains(const char *name, GError **error);
/* The frames of those groups: see vs_edit_move_groups(). */
GPtrArray *vs_frames_of_groups(const VsProjectSnapshot *snapshot, VsDomainKind asked, GStrv names,
                               GError **error);
