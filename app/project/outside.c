#include "app/project/outside.h"

#include "app/datasets/paths.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static gboolean check_outside(const char *out, const char *folder, GError **error)
{
    g_autofree char *real_out = vs_path_real(out);
    g_autofree char *real_folder = folder ? vs_path_real(folder) : NULL;

    return !folder || !vs_path_is_within(real_out, real_folder) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("%s lies in %s, which the project reads and never writes; name another "
                     "folder"),
                   vs_file_label(out), vs_file_label(folder));
}

gboolean vs_snapshot_check_outside(const VsProjectSnapshot *snapshot, const char *out,
                                   GError **error)
{
    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *datasets = snapshot->domains[domain].datasets;

        for (guint i = 0; i < datasets->len; i++) {
            const VsDataset *dataset = datasets->pdata[i];

            if (!check_outside(out, dataset->folder, error) ||
                !check_outside(out, dataset->mask_folder, error))
                return FALSE;
        }
    }
    return TRUE;
}
