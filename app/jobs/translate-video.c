/* Each of several threads decodes a frame, waits for the engine and writes the result, so that the
 * engine always has the next frame waiting. */
#include "app/jobs/translate-video.h"

#include "app/datasets/paths.h"
#include "app/jobs/job-private.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"

#include <glib/gi18n-lib.h>

/* A frame in a video takes less than a PNG by at least this factor. */
enum { VIDEO_SAVING = 4 };

typedef struct {
    VsModel *model;
    const VsFramePlan *plan;
    VsFrameSource *source;
    const char *out;
    VsVideoWriter *writer; /* NULL for a folder */

    GMutex mutex;
    GCond turn_passed;
    guint turn; /* the index of the frame that the writer needs next */
    gboolean failed;
} Translation;

gboolean vs_out_is_video(const char *out)
{
    return vs_name_is_video(out) && !g_file_test(out, G_FILE_TEST_IS_DIR);
}

static char *frame_path(const char *out, const VsClip *clip, guint number)
{
    g_autofree char *name = vs_clip_frame_name(clip, number);

    return g_strconcat(out, "/", name, ".png", NULL);
}

static double time_of(const VsPick *pick, guint index)
{
    return pick->clip->video->times[g_array_index(pick->numbers, guint, index)];
}

/* A frame stays until the next chosen one. The last stays for its own time, or a tick of the rate.
 */
static double end_of(const VsSelection *selection, const VsPick *pick, guint index)
{
    const VsVideo *video = pick->clip->video;

    if (index + 1 < pick->numbers->len)
        return time_of(pick, index + 1);

    double own = video->times[g_array_index(pick->numbers, guint, index) + 1];
    double tick = selection->rate > 0 ? time_of(pick, index) + 1 / selection->rate : 0;

    return MAX(own, MIN(tick, MIN(selection->to, vs_video_seconds(video))));
}

static VsImage *black_frame(const VsPick *pick, GError **error)
{
    return vs_image_new(pick->box.width, pick->box.height, error);
}

/* Over a gap, the frame before stays. */
static gboolean encode(const Translation *translation, const VsVideoFrame *frame,
                       const VsImage *result, GError **error)
{
    const VsPick *pick = frame->pick;
    gboolean at_an_end = frame->index == 0 || frame->index + 1 == pick->numbers->len;
    g_autoptr(VsImage) black = NULL;

    if (!result && !at_an_end && frame->fate != VS_FATE_BLANK)
        return TRUE;
    if (!result && !(black = black_frame(pick, error)))
        return FALSE;

    double origin = time_of(pick, 0);

    return vs_video_write(translation->writer, result ? result : black,
                          time_of(pick, frame->index) - origin,
                          end_of(translation->plan->selection, pick, frame->index) - origin, error);
}

/* A frame takes its turn even after a failure, since later ones are waiting for it. */
static gboolean encode_in_turn(Translation *translation, const VsVideoFrame *frame,
                               const VsImage *result, gboolean sound, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&translation->mutex);

    while (translation->turn != frame->index)
        g_cond_wait(&translation->turn_passed, &translation->mutex);
    sound = sound && (translation->failed || encode(translation, frame, result, error));
    translation->failed |= !sound;
    translation->turn++;
    g_cond_broadcast(&translation->turn_passed);
    return sound;
}

static gboolean translate_frame(G_GNUC_UNUSED guint index, gpointer data, GError **error)
{
    Translation *translation = data;
    g_auto(VsVideoFrame) frame = {0};

    if (!vs_frame_source_next(translation->source, &frame, error))
        return FALSE;

    /* Black stands in for what must not be shown, so that each frame has its picture. */
    gboolean hidden = frame.fate == VS_FATE_OUT_OF_BODY;
    g_autoptr(VsImage) result = NULL;

    if (hidden)
        result = black_frame(frame.pick, error);
    else if (frame.image)
        result = vs_model_translate(translation->model, frame.image, error);

    gboolean sound = result || !(frame.image || hidden);

    if (!sound)
        vs_file_blame(frame.pick->clip->video->path, error);
    if (translation->writer)
        return encode_in_turn(translation, &frame, result, sound, error);
    if (!result)
        return sound;

    g_autofree char *path = frame_path(translation->out, frame.pick->clip, frame.number);

    return vs_file_make_folder(translation->out, error) &&
           vs_image_write_synthetic(
               result, vs_translation_text(vs_model_reads_patients(translation->model)), path,
               error);
}

static gboolean check_absent(const char *path, GError **error)
{
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("%s exists, and is never overwritten"),
                   vs_file_label(path));
}

static gboolean check_folder(VsJob *job, const VsFramePlan *plan, const char *out, GError **error)
{
    g_autofree char *target = vs_path_real(out),
                    *input = vs_path_real(plan->selection->footage->path);

    if (g_str_equal(target, input))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("%s is the input; name another folder"),
                       vs_file_label(out));
    for (guint i = 0; i < plan->picks->len; i++) {
        const VsPick *pick = &g_array_index(plan->picks, VsPick, i);

        for (guint j = 0; j < pick->numbers->len; j++) {
            g_autofree char *path =
                frame_path(out, pick->clip, g_array_index(pick->numbers, guint, j));

            if (!check_absent(path, error))
                return FALSE;
        }
    }
    return vs_announce_frames(job, plan, out, error);
}

static VsVideoWriter *open_video(const VsModel *model, const VsFramePlan *plan, const char *out,
                                 GError **error)
{
    const VsPick *pick = &g_array_index(plan->picks, VsPick, 0);

    if (plan->picks->len > 1) {
        vs_fail(error, VS_ERROR_INVALID_SETTING,
                _("Only one video can be translated into a video, and “%s” holds several"),
                vs_file_label(plan->selection->footage->path));
        return NULL;
    }
    if (!check_absent(out, error) ||
        !vs_frame_plan_check(plan, plan->bytes / VIDEO_SAVING, out, error))
        return NULL;

    double seconds = end_of(plan->selection, pick, plan->frames - 1) - time_of(pick, 0);

    return vs_video_writer_new(out, (VsSize){pick->box.width, pick->box.height},
                               plan->frames / seconds,
                               VS_TRANSLATION_COMMENT(vs_model_reads_patients(model)), error);
}

gboolean vs_translate_frames(VsJob *job, VsModel *model, VsFramePlan *plan, const char *out,
                             guint *fates, GError **error)
{
    g_autoptr(VsVideoWriter) writer = NULL;

    if (vs_out_is_video(out) ? !(writer = open_video(model, plan, out, error))
                             : !check_folder(job, plan, out, error))
        return FALSE;
    if (writer)
        vs_announce_masking(job, plan);

    g_autoptr(VsFrameSource) source = vs_frame_source_new(plan);
    Translation translation = {
        .model = model, .plan = plan, .source = source, .out = out, .writer = writer};
    VsJobItems items = {_("Translating"), plan->frames, vs_model_threads(model), translate_frame,
                        &translation};

    g_mutex_init(&translation.mutex);
    g_cond_init(&translation.turn_passed);

    gboolean done = vs_job_spread(job, &vs_alone, &items, error);

    g_cond_clear(&translation.turn_passed);
    g_mutex_clear(&translation.mutex);
    return done && vs_frame_source_tally(source, fates, error) &&
           (!writer || (check_absent(out, error) && vs_video_writer_finish(writer, error)));
}
