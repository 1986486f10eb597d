#include "app/cli/skipped.h"

#include "app/cli/content.h"
#include "app/jobs/picture-batch.h"

#include <glib/gi18n-lib.h>

void vs_tell_skipped(VsCall *call, const GPtrArray *skipped)
{
    JsonArray *array = vs_json_add_array(call->json, "skipped");

    if (skipped->len > 0)
        vs_say(call,
               g_dngettext(GETTEXT_PACKAGE,
                           "  %u file was skipped:", "  %u files were skipped:", skipped->len),
               skipped->len);
    for (guint i = 0; i < skipped->len; i++) {
        const VsSkippedFile *file = skipped->pdata[i];

        vs_tell_problem(call, array, file->path, NULL, file->cause);
    }
}
