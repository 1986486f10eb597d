#include "app/jobs/simulate.h"

#include "app/cli/command.h"
#include "app/cli/fly-options.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *out, *scene, *look, *count, *size, *seed;

static const GOptionEntry options[] = {
    VS_OPTION("out", &out, "DIR", N_("A new or empty folder for images/, masks/ and depth/")),
    VS_OPTION("scene", &scene, "NAME", N_("What is shown: laparoscopy (the default) or lumen")),
    VS_OPTION("look", &look, "NAME",
              N_("plain, as a simulator draws (the default), or camera, as a scope sees")),
    VS_OPTION("count", &count, "N",
              N_("How many frames; 50 by default, and in a mesh one for each step")),
    VS_OPTION("size", &size, "WIDTHxHEIGHT",
              N_("Their size; 448x256 by default, and 256x256 in a lumen")),
    VS_OPTION("seed", &seed, "N", N_("Another seed gives other scenes; 0 by default")),
    G_OPTION_ENTRY_NULL,
};

static gboolean parse_whole(const char *option, const char *text, guint64 limit, guint64 *number,
                            GError **error)
{
    g_autoptr(GError) cause = NULL;

    return !text || g_ascii_string_to_unsigned(vs_file_label(text), 10, 0, limit, number, &cause) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING, "%s: %s", option, cause->message);
}

static gboolean read_options(VsSimulation *simulation, GError **error)
{
    guint64 frames = simulation->count;

    if (!vs_require(out, "--out DIR", error) ||
        !parse_whole("--count", count, G_MAXINT, &frames, error))
        return FALSE;
    simulation->count = (int)frames;
    return parse_whole("--seed", seed, G_MAXUINT64, &simulation->seed, error) &&
           (!scene || vs_scene_parse(scene, &simulation->scene, error)) &&
           (!look || vs_look_parse(look, &simulation->look, error)) &&
           (!size || vs_size_parse(size, &simulation->size, error));
}

static gboolean fly(VsCall *call, VsSimulation *simulation, GError **error)
{
    VsFlyRequest request = {.look = simulation->look,
                            .size = size ? simulation->size : (VsSize){0},
                            .seed = simulation->seed,
                            .course.count = count ? simulation->count : 0};
    g_autoptr(VsJob) job =
        vs_simulation_check(simulation, error) && vs_fly_options_read(&request, error)
            ? vs_fly_job_new(&request, out)
            : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;

    const VsFlyResult *result = vs_fly_job_result(job);

    simulation->count = (int)result->frames;
    json_object_set_string_member(call->json, "organ", vs_organ_name(result->organ));
    json_object_set_string_member(call->json, "axes", vs_axes_name(result->axes));
    if (result->branches > 0) {
        json_object_set_int_member(call->json, "branches", result->branches);
        json_object_set_int_member(call->json, "branches_visited", result->visited);
        json_object_set_double_member(call->json, "length_mm", round(10.0 * result->length) / 10);
        vs_say(call, _("Branches flown: %u of %u, to a depth of %.0f mm"), result->visited,
               result->branches, result->length);
    }
    return TRUE;
}

static gboolean render(VsCall *call, VsSimulation *simulation, GError **error)
{
    const char *of_lumen = vs_fly_option_given();

    if (simulation->scene == VS_SCENE_LUMEN || (!scene && g_strcmp0(of_lumen, "mesh") == 0))
        return fly(call, simulation, error);
    if (of_lumen)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--%s is for a lumen: give --scene lumen or --mesh FILE"), of_lumen);

    g_autoptr(VsJob) job = vs_simulate_job_new(simulation, out);

    return vs_terminal_run(job, error);
}

static gboolean run(VsCall *call, GError **error)
{
    VsSimulation simulation = VS_SIMULATION_DEFAULTS;

    if (!read_options(&simulation, error) || !render(call, &simulation, error))
        return FALSE;
    json_object_set_int_member(call->json, "frames", simulation.count);
    vs_put_path(call->json, "out", out);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "Rendered %d frame into %s", "Rendered %d frames into %s",
                       simulation.count),
           simulation.count, vs_file_label(out));
    return TRUE;
}

const VsCommand vs_simulate_command = {
    .name = "simulate",
    .operands = "",
    .required = "--out DIR",
    .summary = N_(
        "Renders surgical scenes, or flights through a lumen, with exact masks, depth and poses"),
    .options = options,
    .more_options = vs_fly_options,
    .run = run,
};
