#include "app/jobs/translate.h"

#include "app/cli/skipped.h"
#include "app/cli/terminal.h"
#include "app/cli/video.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *out;
static gboolean native;

static const GOptionEntry options[] = {
    VS_OPTION("out", &out, "DIR",
              N_("Where the PNGs go, or for a video also FILE.mp4; no file is overwritten")),
    VS_FLAG("native", &native,
            N_("Work at each picture's own size, not at the scale that the model was trained on")),
    G_OPTION_ENTRY_NULL,
};

static void describe(VsCall *call, const VsTranslateResult *result)
{
    json_object_set_int_member(call->json, "images", result->images);
    json_object_set_double_member(call->json, "seconds_per_image", result->seconds_per_image);
    vs_put_path(call->json, "out", out);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "Translated %u picture into %s, in %.3g s",
                       "Translated %u pictures into %s, at %.3g s each", result->images),
           result->images, vs_file_label(out), result->seconds_per_image);
    vs_tell_fates(call, result->fates, TRUE);
    vs_tell_skipped(call, result->skipped);
}

static gboolean run(VsCall *call, GError **error)
{
    g_autoptr(VsSelection) selection =
        vs_require(out, "--out DIR", error) ? vs_read_video_translation_options(error) : NULL;

    if (!selection)
        return FALSE;

    g_autoptr(VsJob) job =
        vs_translate_job_new(call->engine, call->operands[0], call->operands[1], out, native);
    if (vs_video_options_given())
        vs_translate_job_select(job, selection);
    if (!vs_terminal_run(job, error))
        return FALSE;
    describe(call, vs_translate_job_result(job));
    return TRUE;
}

const VsCommand vs_translate_command = {
    .name = "translate",
    .operands = "MODEL INPUT",
    .required = "--out DIR",
    .summary = N_("Translates a picture, video or folder with a run folder, .safetensors or .pth"),
    .options = options,
    .more_options = vs_video_translation_options,
    .computes = TRUE,
    .in_team = TRUE,
    .run = run,
};
