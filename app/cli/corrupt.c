#include "app/jobs/corrupt.h"

#include "app/cli/skipped.h"
#include "app/cli/terminal.h"
#include "app/corrupt/record.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *out, *severity, *seed;
static GStrv types;

static const GOptionEntry options[] = {
    VS_OPTION("out", &out, "DIR", N_("Where the PNGs and their record go; none is overwritten")),
    VS_REPEATED_OPTION("type", &types, "TYPE",
                       N_("noise, contrast, defocus, motion, zoom, fog or dark; may be repeated. "
                          "By default each picture gets two at random")),
    VS_OPTION("severity", &severity, "1..5", N_("How strong they are; random by default")),
    VS_OPTION("seed", &seed, "N", N_("Another seed gives other corruptions; 0 by default")),
    G_OPTION_ENTRY_NULL,
};

static gboolean read_choice(VsCorruptionChoice *choice, GError **error)
{
    guint64 level = 0;

    for (char **name = types; name && *name; name++) {
        VsCorruption step = {0};

        if (!vs_corruption_parse(*name, &step.type, error))
            return FALSE;
        if (!vs_corruptions_add(&choice->types, step))
            return vs_fail(error, VS_ERROR_INVALID_SETTING, _("--type %s is given twice"), *name);
    }
    if (severity && !g_ascii_string_to_unsigned(severity, 10, 1, VS_SEVERITY_MAX, &level, NULL))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--severity takes a whole number from 1 to %d"), VS_SEVERITY_MAX);
    choice->severity = (int)level;
    return TRUE;
}

static void describe(VsCall *call, const VsCorruptResult *result)
{
    g_autofree char *record = g_build_filename(out, VS_CORRUPTION_RECORD, NULL);

    json_object_set_int_member(call->json, "images", result->images);
    json_object_set_int_member(call->json, "masks", result->masks);
    json_object_set_int_member(call->json, "depths", result->depths);
    json_object_set_int_member(call->json, "poses", result->poses);
    json_object_set_double_member(call->json, "seconds_per_image", result->seconds_per_image);
    vs_put_path(call->json, "out", out);
    vs_put_path(call->json, "record", record);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "Corrupted %u picture into %s",
                       "Corrupted %u pictures into %s", result->images),
           result->images, vs_file_label(out));
    vs_say(call, _("  What was done is in %s"), vs_file_label(record));
    if (result->masks + result->depths + result->poses > 0)
        vs_say(call, _("  Taken along unchanged: masks %u, depth maps %u, poses %u"), result->masks,
               result->depths, result->poses);
    vs_tell_skipped(call, result->skipped);
}

static gboolean run(VsCall *call, GError **error)
{
    VsCorruptionChoice choice = {0};
    guint64 number = 0;

    if (!vs_require(out, "--out DIR", error) || !read_choice(&choice, error) ||
        !vs_read_number("--seed", seed, 0, &number, error))
        return FALSE;

    g_autoptr(VsJob) job = vs_corrupt_job_new(call->operands[0], out, &choice, number);

    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_corrupt_job_result(job));
    return TRUE;
}

const VsCommand vs_corrupt_command = {
    .name = "corrupt",
    .operands = "INPUT",
    .required = "--out DIR",
    .summary = N_("Spoils a picture or folder with noise, blur, fog or poor light, as a benchmark"),
    .options = options,
    .run = run,
};
