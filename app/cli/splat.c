#include "app/jobs/splat.h"

#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *real, *out, *preset, *size, *steps, *style_steps, *gaussians, *stretches, *length,
    *features, *from, *seed;

static const GOptionEntry options[] = {
    VS_OPTION("real", &real, "PATH", N_("Real frames, whose look the renders get")),
    VS_OPTION("out", &out, "DIR", N_("A new or empty folder for images/ and models/")),
    VS_OPTION("preset", &preset, "NAME", N_("quick, the default on a CPU, or paper")),
    VS_OPTION("size", &size, "WIDTHxHEIGHT", N_("Frames are scaled down until they just cover it")),
    VS_OPTION("steps", &steps, "N", N_("How many steps fit each model")),
    VS_OPTION("style-steps", &style_steps, "N", N_("How many steps restyle it")),
    VS_OPTION("gaussians", &gaussians, "N", N_("The most Gaussians that a model grows to")),
    VS_OPTION("stretches", &stretches, "N|all", N_("How many stretches of the path get a model")),
    VS_OPTION("stretch-length", &length, "MM", N_("How far the camera goes in one stretch")),
    VS_OPTION("features", &features, "NAME",
              N_("What measures the style: vgg19, if it can be had, or resnet18")),
    VS_OPTION("from", &from, "PATH", N_("A PLY file, or an earlier --out, to start from")),
    VS_OPTION("seed", &seed, "N", N_("The seed of all random choices")),
    G_OPTION_ENTRY_NULL,
};

static gboolean read_change(const char *option, const char *text, guint least, gint64 *change,
                            GError **error)
{
    guint64 number = 0;
    const gboolean read = vs_read_number(option, text, least, &number, error);

    *change = text ? (gint64)number : -1;
    return read;
}

static gboolean read_changes(VsSplatChanges *changes, GError **error)
{
    *changes = (VsSplatChanges){.preset = preset, .features = features};
    return (!size || vs_size_parse(size, &changes->size, error)) &&
           read_change("--steps", steps, 0, &changes->fit_steps, error) &&
           read_change("--style-steps", style_steps, 0, &changes->style_steps, error) &&
           read_change("--gaussians", gaussians, 1, &changes->most_gaussians, error) &&
           read_change("--stretch-length", length, 1, &changes->stretch_mm, error) &&
           read_change("--seed", seed, 0, &changes->seed, error) &&
           (g_strcmp0(stretches, "all") == 0 ||
            read_change("--stretches", stretches, 1, &changes->stretches, error));
}

static void describe(VsCall *call, JsonObject *record)
{
    g_autoptr(GList) keys = json_object_get_members(record);
    g_autoptr(GPtrArray) entries = vs_json_objects(record, "stretches");
    const char *network = vs_json_text(record, "features");

    for (const GList *key = keys; key; key = key->next)
        json_object_set_member(call->json, key->data, json_object_dup_member(record, key->data));
    vs_put_path(call->json, "out", out);
    for (guint i = 0; i < entries->len; i++) {
        JsonObject *entry = entries->pdata[i];

        vs_say(call, _("Stretch %1$u: %2$u frames, %3$d Gaussians, %4$.1f dB on held-out frames"),
               i + 1, json_array_get_length(json_object_get_array_member(entry, "frames")),
               (int)vs_json_count(entry, "gaussians"),
               json_object_get_double_member(entry, "psnr"));
    }
    if (network)
        vs_say(call, _("Restyled by the features of %s"), network);
    vs_say(call, _("Renders and models: %s"), vs_file_label(out));
}

static gboolean run(VsCall *call, GError **error)
{
    VsSplatChanges changes;

    if (!vs_require(real, "--real PATH", error) || !vs_require(out, "--out DIR", error) ||
        !read_changes(&changes, error))
        return FALSE;

    g_autoptr(VsJob) job = vs_splat_job_new(
        call->engine, (VsSplatPaths){call->operands[0], real, out, from}, &changes);

    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_splat_job_result(job));
    return TRUE;
}

const VsCommand vs_splat_command = {
    .name = "splat",
    .operands = "VIRTUAL",
    .required = "--real PATH --out DIR",
    .summary = N_("Makes pseudo-labels: posed virtual frames in the look of real ones"),
    .options = options,
    .computes = TRUE,
    .run = run,
};
