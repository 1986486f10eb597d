#include "app/navigate/locate.h"

#include "app/cli/skipped.h"
#include "app/cli/terminal.h"
#include "app/cli/video.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *run_name, *out, *anatomy, *picture_rate;

static const GOptionEntry options[] = {
    VS_OPTION("run", &run_name, "NAME", N_("A run in the direction to-virtual")),
    VS_OPTION("out", &out, "DIR", N_("A new or empty folder for the depth maps and the poses")),
    VS_OPTION("anatomy", &anatomy, "PATH",
              N_("The patient’s mesh or folder of virtual frames, if the project has several")),
    VS_OPTION("fps", &picture_rate, "N", N_("Of a folder of pictures: how many make a second")),
    G_OPTION_ENTRY_NULL,
};

static void describe(VsCall *call, const VsLocateResult *result)
{
    JsonObject *record = result->record;
    const guint frames = result->fates[VS_FATE_KEPT];

    vs_copy_members(call->json, record,
                    (const char *const[]){"frames", "retrieval", "virtual_frames", "median_score",
                                          "no_depth", "no_poses", NULL});
    vs_put_path(call->json, "mesh", result->mesh);
    vs_put_path(call->json, "out", out);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "Located %u frame into %s", "Located %u frames into %s",
                       frames),
           frames, vs_file_label(out));
    if (vs_json_text(record, "no_depth"))
        vs_say(call, _("  Without depth. %s"), vs_json_text(record, "no_depth"));
    if (vs_json_text(record, "no_poses"))
        vs_say(call, _("  Without poses. %s"), vs_json_text(record, "no_poses"));
    else
        vs_say(call, _("  Retrieved by %s among %u virtual frames, with a median score of %.2f"),
               vs_json_text(record, "retrieval"), (guint)vs_json_count(record, "virtual_frames"),
               json_object_get_double_member(record, "median_score"));
    if (result->mesh)
        vs_say(call, _("  The poses are in %s"), vs_file_label(result->mesh));
    vs_tell_fates(call, result->fates, FALSE);
    vs_tell_skipped(call, result->skipped);
}

static gboolean run(VsCall *call, GError **error)
{
    if (!vs_require(run_name, "--run NAME", error) || !vs_require(out, "--out DIR", error))
        return FALSE;

    g_autoptr(VsSelection) selection = vs_read_video_translation_options(error);
    VsLocateRequest request = {call->operands[0], run_name, call->operands[1], out,
                               anatomy,           0,        selection};

    if (!selection || (picture_rate && !vs_rate_parse(picture_rate, &request.picture_rate, error)))
        return FALSE;

    g_autoptr(VsJob) job = vs_locate_job_new(call->engine, &request);

    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_locate_job_result(job));
    return TRUE;
}

const VsCommand vs_locate_command = {
    .name = "locate",
    .operands = "PROJECT VIDEO",
    .required = "--run NAME --out DIR",
    .summary = N_("Gives each frame of a video its depth, and its pose in the patient’s mesh"),
    .options = options,
    .more_options = vs_video_translation_options,
    .computes = TRUE,
    .run = run,
};
