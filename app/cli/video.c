#include "app/cli/video.h"

#include "app/jobs/frames.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static char *rate, *from, *to, *list, *cap;
static GStrv phases;
static gboolean keep_text, keep_out_of_body;
/* Each command offers the flag that departs from its own default. */
static gboolean other_duplicates, other_bars;

#define SHARED_OPTIONS                                                                             \
    VS_OPTION("from", &from, "TIME", N_("Of a video: where to begin, as seconds or [HH:]MM:SS")),  \
        VS_OPTION("to", &to, "TIME", N_("Of a video: where to end")),                              \
        VS_REPEATED_OPTION("phase", &phases, "NAME",                                               \
                           N_("Of a video: only this phase; may be repeated")),                    \
        VS_OPTION("list", &list, "FILE", N_("Only the frames or videos that this file names")),    \
        VS_FLAG("keep-text", &keep_text, N_("Do not mask text that is burnt into a video")),       \
        VS_FLAG("keep-out-of-body", &keep_out_of_body,                                             \
                N_("Keep a video's frames that seem to be from outside the body"))

const GOptionEntry vs_cut_options[] = {
    VS_OPTION("rate", &rate, "N", N_("Of a video: frames a second, or “all”; 5 by default")),
    VS_OPTION("max-frames", &cap, "N",
              N_("Of each video, evenly spread; 500 unless --rate or --list is given")),
    SHARED_OPTIONS,
    VS_FLAG("keep-duplicates", &other_duplicates,
            N_("Keep a video's frames that are blank, or nearly the same as the one before")),
    VS_FLAG("keep-bars", &other_bars, N_("Do not crop a video's dark bars")),
    G_OPTION_ENTRY_NULL,
};

const GOptionEntry vs_video_translation_options[] = {
    VS_OPTION("rate", &rate, "N", N_("Of a video: frames a second; all by default")),
    VS_OPTION("max-frames", &cap, "N", N_("Of each video, evenly spread")),
    SHARED_OPTIONS,
    VS_FLAG("drop-duplicates", &other_duplicates,
            N_("Drop a video's frames that are blank, or nearly the same as the one before")),
    VS_FLAG("crop-bars", &other_bars, N_("Crop a video's dark bars")),
    G_OPTION_ENTRY_NULL,
};

gboolean vs_video_options_given(void)
{
    return rate || from || to || list || cap || phases || keep_text || keep_out_of_body ||
           other_duplicates || other_bars;
}

static gboolean parse_numbers(VsSelection *selection, GError **error)
{
    guint64 most = rate || list ? 0 : selection->cap;

    if (cap && !g_ascii_string_to_unsigned(cap, 10, 1, G_MAXINT, &most, NULL))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("--max-frames takes a whole number from 1, not “%s”"), vs_file_label(cap));
    selection->cap = (guint)most;
    return (!rate || vs_rate_parse(rate, &selection->rate, error)) &&
           (!from || vs_time_parse(from, &selection->from, error)) &&
           (!to || vs_time_parse(to, &selection->to, error)) &&
           (selection->from < selection->to ||
            vs_fail(error, VS_ERROR_INVALID_SETTING, _("--to must be later than --from")));
}

static VsSelection *read_options(VsSelection *defaults, GError **error)
{
    g_autoptr(VsSelection) selection = defaults;

    if (phases) {
        g_autofree char *all = g_strjoinv(",", phases);

        selection->phases = g_strsplit(all, ",", -1);
    }
    selection->list = g_strdup(list);
    selection->mask_text = !keep_text;
    selection->drop_out_of_body = !keep_out_of_body;
    selection->drop_duplicates ^= other_duplicates;
    selection->crop_bars ^= other_bars;
    return parse_numbers(selection, error) ? g_steal_pointer(&selection) : NULL;
}

VsSelection *vs_read_cut_options(GError **error)
{
    return read_options(vs_selection_new_for_training(), error);
}

VsSelection *vs_read_video_translation_options(GError **error)
{
    return read_options(vs_selection_new_for_translation(), error);
}

void vs_tell_fates(VsCall *call, const guint *fates, gboolean blackened)
{
    JsonObject *dropped = vs_json_add_object(call->json, "dropped");
    g_autofree char *text = vs_fates_text(fates, blackened);

    json_object_set_int_member(dropped, "damaged", fates[VS_FATE_DAMAGED]);
    json_object_set_int_member(dropped, "blank", fates[VS_FATE_BLANK]);
    json_object_set_int_member(dropped, "out_of_body", fates[VS_FATE_OUT_OF_BODY]);
    json_object_set_int_member(dropped, "duplicate", fates[VS_FATE_DUPLICATE]);
    if (text)
        vs_say(call, "  %s", text);
}
