#include "app/cli/overview.h"
#include "app/jobs/manifest.h"
#include "app/project/class-file.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *file, *out;
static gboolean reset;

static const GOptionEntry options[] = {
    VS_OPTION("out", &out, "FILE", N_("Write the classes to a new CSV file, to be edited")),
    VS_OPTION("classes", &file, "FILE", N_("Apply such a file")),
    VS_FLAG("reset", &reset, N_("First forget all earlier edits of classes")),
    G_OPTION_ENTRY_NULL,
};

static void say_class(VsCall *call, const VsDomainClass *class)
{
    g_autofree char *values = vs_class_values_text(class);

    if (class->class.ignored)
        vs_say(call, _("  %8s  #%06x  ignored  %s"), values, class->class.color, class->class.name);
    else
        vs_say(call, "  %8s  #%06x  %6.1f%%  %s", values, class->class.color,
               100 * class->class.share, class->class.name);
}

static gboolean run(VsCall *call, GError **error)
{
    if (out && g_file_test(out, G_FILE_TEST_EXISTS))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("%s exists, and is not overwritten. To apply it, use --classes"),
                       vs_file_label(out));

    GPtrArray *edits = vs_edits_new(reset ? vs_edit_reset_classes() : NULL);

    if (file)
        g_ptr_array_add(edits, vs_edit_classes_from(file));

    g_autoptr(VsJob) job = vs_run_edits(call, edits, error);
    const VsProjectSnapshot *snapshot = job ? vs_import_job_result(job)->snapshot : NULL;

    if (!job || (out && !vs_class_file_write(snapshot, out, error)))
        return FALSE;

    JsonObject *domains = vs_json_add_object(call->json, "domains");

    for (VsDomainKind domain = 0; domain < VS_DOMAIN_COUNT; domain++) {
        const GPtrArray *classes = snapshot->domains[domain].classes;

        vs_describe_classes(classes, vs_json_add_object(domains, vs_domain_name(domain)));
        vs_say(call,
               classes->len ? _("%s:\n     value  colour     share  class") : _("%s: no masks"),
               vs_domain_heading(domain));
        for (guint i = 0; i < classes->len; i++)
            say_class(call, classes->pdata[i]);
    }
    vs_tell_matches(call, snapshot);
    if (out)
        vs_say(call, _("Wrote %s. Edit it, and apply it with --classes."), vs_file_label(out));
    return TRUE;
}

const VsCommand vs_classes_command = {
    .name = "classes",
    .operands = "PROJECT",
    .summary = N_("Shows, renames, merges, ignores and matches a project's classes"),
    .options = options,
    .run = run,
};
