#include "app/project/edit-private.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

struct VsEdit {
    const VsEditKind *kind;
    gpointer state;
};

VsEdit *vs_edit_new(const VsEditKind *kind, gconstpointer state, gsize size)
{
    VsEdit *edit = g_new(VsEdit, 1);

    *edit = (VsEdit){kind, g_memdup2(state, size)};
    return edit;
}

void vs_edit_free(VsEdit *edit)
{
    if (edit->kind->clear)
        edit->kind->clear(edit->state);
    g_free(edit->state);
    g_free(edit);
}

GPtrArray *vs_edits_new(VsEdit *first)
{
    GPtrArray *edits = g_ptr_array_new_with_free_func((GDestroyNotify)vs_edit_free);

    if (first)
        g_ptr_array_add(edits, first);
    return edits;
}

gboolean vs_edits_prepare(const GPtrArray *edits, GError **error)
{
    for (guint i = 0; edits && i < edits->len; i++) {
        const VsEdit *edit = edits->pdata[i];

        if (edit->kind->prepare && !edit->kind->prepare(edit->state, error))
            return FALSE;
    }
    return TRUE;
}

gboolean vs_edit_apply(VsEdit *edit, const VsEditing *editing, GError **error)
{
    return edit->kind->apply(edit->state, editing, error);
}

gboolean vs_fail_in_both_domains(const char *name, GError **error)
{
    return vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("Both domains have a “%s”. Say which, with --domain synthetic or real"),
                   vs_file_label(name));
}
