/* `frames`, and what `inspect` says of videos. */
#include "app/jobs/frames.h"

#include "app/cli/content.h"
#include "app/cli/terminal.h"
#include "app/cli/video.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *out;
static gboolean dry_run;

static const GOptionEntry options[] = {
    VS_OPTION("out", &out, "DIR",
              N_("A new or empty folder, which gets a subfolder for each video")),
    VS_FLAG("dry-run", &dry_run, N_("Only say how many frames it would be, and how much disk")),
    G_OPTION_ENTRY_NULL,
};

static void put_box(JsonObject *object, VsBox box)
{
    json_object_set_int_member(object, "x", box.x);
    json_object_set_int_member(object, "y", box.y);
    json_object_set_int_member(object, "width", box.width);
    json_object_set_int_member(object, "height", box.height);
}

static void describe_backdrop(VsCall *call, JsonObject *entry, const VsClip *clip)
{
    const VsBackdrop *backdrop = &clip->backdrop;
    JsonArray *text = vs_json_add_array(entry, "text");
    VsBox box = backdrop->picture;

    put_box(vs_json_add_object(entry, "picture"), box);
    if (box.width < clip->video->size.width || box.height < clip->video->size.height)
        vs_say(call, _("    dark bars leave %dx%d"), box.width, box.height);
    for (guint i = 0; i < backdrop->text->len; i++) {
        box = g_array_index(backdrop->text, VsBox, i);
        put_box(vs_json_add_element(text), box);
        vs_say(call, _("    burnt-in text in %dx%d at %d,%d"), box.width, box.height, box.x, box.y);
    }
}

static void describe_video(VsCall *call, JsonObject *entry, const VsPick *pick)
{
    const VsVideo *video = pick->clip->video;
    double seconds = vs_video_seconds(video);
    g_autofree char *length = vs_time_text(seconds);

    vs_put_path(entry, "file", video->path);
    json_object_set_string_member(entry, "name", pick->clip->name);
    json_object_set_string_member(entry, "codec", video->codec);
    json_object_set_int_member(entry, "width", video->size.width);
    json_object_set_int_member(entry, "height", video->size.height);
    json_object_set_int_member(entry, "frames", video->frames);
    json_object_set_double_member(entry, "seconds", seconds);
    json_object_set_double_member(entry, "rate", video->frames / seconds);
    json_object_set_boolean_member(entry, "interlaced", video->interlaced);
    json_object_set_int_member(entry, "selected", pick->numbers->len);
    vs_say(call,
           g_dngettext(GETTEXT_PACKAGE, "  %s: %u frame of %dx%d in %s, %.4g a second, %s",
                       "  %s: %u frames of %dx%d in %s, %.4g a second, %s", video->frames),
           pick->clip->name, video->frames, video->size.width, video->size.height, length,
           video->frames / seconds, video->codec);
    describe_backdrop(call, entry, pick->clip);
}

static void describe_plan(VsCall *call, const VsFramePlan *plan)
{
    g_autoptr(GPtrArray) phases = vs_footage_phases(plan->selection->footage);
    g_autofree char *cost = vs_frame_plan_text(plan);
    JsonArray *videos = vs_json_add_array(call->json, "videos");
    JsonArray *names = vs_json_add_array(call->json, "phases");

    vs_say(call, g_dngettext(GETTEXT_PACKAGE, "%u video:", "%u videos:", plan->picks->len),
           plan->picks->len);
    for (guint i = 0; i < plan->picks->len; i++)
        describe_video(call, vs_json_add_element(videos), &g_array_index(plan->picks, VsPick, i));
    if (phases->len > 0)
        vs_say(call, _("Phases:"));
    for (guint i = 0; i < phases->len; i++) {
        json_array_add_string_element(names, phases->pdata[i]);
        vs_say(call, "  %s", (const char *)phases->pdata[i]);
    }
    json_object_set_int_member(call->json, "selected", plan->frames);
    json_object_set_int_member(call->json, "bytes", (gint64)plan->bytes);
    vs_say(call, "%s", cost);
    vs_tell_problems(call, vs_json_add_array(call->json, "problems"), plan->problems);
}

gboolean vs_inspect_footage(VsCall *call, const char *path, GError **error)
{
    g_autoptr(VsSelection) selection = vs_selection_new_for_training();
    g_autoptr(VsJob) job = vs_frames_job_new(path, selection, NULL);

    if (!vs_terminal_run(job, error))
        return FALSE;

    const VsFramePlan *plan = vs_frames_job_result(job)->plan;
    const char *layout = plan->selection->footage->is_folder ? "videos" : "video";

    json_object_set_string_member(call->json, "layout", layout);
    json_object_set_int_member(call->json, "frames", (gint64)plan->total);
    json_object_set_int_member(call->json, "masks", 0);
    vs_put_path(call->json, "mask_folder", NULL);
    vs_json_add_array(call->json, "classes");
    vs_say(call, _("Layout: %s"), layout);
    describe_plan(call, plan);
    return TRUE;
}

static gboolean run(VsCall *call, GError **error)
{
    if (!dry_run && !vs_require(out, "--out DIR", error))
        return FALSE;

    g_autoptr(VsSelection) selection = vs_read_cut_options(error);
    g_autoptr(VsJob) job =
        selection ? vs_frames_job_new(call->operands[0], selection, dry_run ? NULL : out) : NULL;

    if (!job || !vs_terminal_run(job, error))
        return FALSE;

    const VsFramesResult *result = vs_frames_job_result(job);
    guint written = result->fates[VS_FATE_KEPT];

    describe_plan(call, result->plan);
    json_object_set_int_member(call->json, "frames", written);
    vs_put_path(call->json, "out", dry_run ? NULL : out);
    if (!dry_run)
        vs_say(call,
               g_dngettext(GETTEXT_PACKAGE, "Wrote %u frame into %s", "Wrote %u frames into %s",
                           written),
               written, vs_file_label(out));
    vs_tell_fates(call, result->fates, FALSE);
    return TRUE;
}

const VsCommand vs_frames_command = {
    .name = "frames",
    .operands = "VIDEOS",
    .required = "--out DIR",
    .summary = N_("Cuts a video, or a folder of them, into pictures"),
    .options = options,
    .more_options = vs_cut_options,
    .run = run,
};
