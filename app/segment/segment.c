#include "app/segment/segment.h"

#include "app/jobs/job-private.h"
#include "app/jobs/observing.h"
#include "app/pretrained/pretrained.h"
#include "app/project/document.h"
#include "app/segment/learn.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/metrics/confusion.h"
#include "engine/nets/deeplab.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <math.h>

enum { LONGEST_SIDE = 2048, CHECKING_THREADS = 3 };

const char *vs_segment_encoder(const VsSegmentOptions *options)
{
    return options->encoder ? options->encoder : "resnet18";
}

static gboolean is_valid_side(int side)
{
    return side % VS_DEEPLAB_SIDE_MULTIPLE == 0 && side <= LONGEST_SIDE;
}

gboolean vs_segment_options_check(const VsSegmentOptions *options, GError **error)
{
    if (!g_strv_contains((const char *[]){"resnet18", "resnet34", "resnet50", NULL},
                         vs_segment_encoder(options)))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Unknown encoder “%s”: choose resnet18, resnet34 or resnet50"),
                       vs_file_label(options->encoder));
    return (is_valid_side(options->size.width) && is_valid_side(options->size.height)) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("A segmenter’s sides are multiples of %d, up to %d"), VS_DEEPLAB_SIDE_MULTIPLE,
                   LONGEST_SIDE);
}

VsSize vs_mean_frame_size(const GPtrArray *frames)
{
    guint64 width = 0, height = 0;

    for (guint i = 0; i < frames->len; i++) {
        width += (guint64)((const VsFrame *)frames->pdata[i])->size.width;
        height += (guint64)((const VsFrame *)frames->pdata[i])->size.height;
    }
    return (VsSize){(int)(width / MAX(frames->len, 1)), (int)(height / MAX(frames->len, 1))};
}

VsSegmenterPlan vs_plan_with_options(VsSegmenterPlan plan, const VsSegmentOptions *options)
{
    plan.seed = options->seed;
    if (options->steps > 0)
        plan.steps = options->steps;
    if (options->size.width > 0)
        plan.size = options->size;
    return plan;
}

VsSegmenterPlan vs_segment_plan(const VsLessons *lessons, const VsSegmentOptions *options)
{
    return vs_plan_with_options(
        vs_segmenter_plan((int)lessons->classes->len, vs_mean_frame_size(lessons->learned)),
        options);
}

static gboolean load_frame(gpointer data, guint index, VsTrainingFrame *loaded, GError **error)
{
    const VsLessons *lessons = data;
    const VsFrame *frame = lessons->learned->pdata[index];
    g_autoptr(VsImage) image = vs_frame_read_image(frame, error);
    VsMask *mask = image ? vs_lessons_read_mask(lessons, frame, error) : NULL;

    if (mask)
        *loaded = (VsTrainingFrame){
            g_steal_pointer(&image), mask, {0, 0, frame->size.width, frame->size.height}};
    return mask != NULL;
}

typedef struct {
    const VsLessons *lessons;
    VsObserving *observing;
    GMutex mutex; /* guards the sum */
    VsConfusion *sum;
} Check;

static gboolean check_frame(guint index, gpointer data, GError **error)
{
    Check *check = data;
    const VsFrame *frame = check->lessons->held_out->pdata[index];
    g_autoptr(VsMask) truth = vs_lessons_read_mask(check->lessons, frame, error);
    g_autoptr(VsImage) image = truth ? vs_frame_read_image(frame, error) : NULL;
    g_autoptr(VsPlanes) logits = image ? vs_observing_run(check->observing, image, error) : NULL;
    g_autoptr(VsMask) predicted = logits ? vs_planes_winners(logits, frame->size, error) : NULL;

    if (!predicted)
        return FALSE;
    g_mutex_lock(&check->mutex);
    vs_confusion_count(check->sum, truth, predicted);
    g_mutex_unlock(&check->mutex);
    return TRUE;
}

static VsConfusion *check_model(VsJob *job, VsEngine *engine, const VsLessons *lessons,
                                const VsTensorSet *model, VsSize size, GError **error)
{
    g_autoptr(VsObserving) observing =
        vs_observing_new(engine, vs_observe_classes, model, size, error);
    g_autoptr(VsConfusion) sum = vs_confusion_new((int)lessons->classes->len);
    Check check = {.lessons = lessons, .observing = observing, .sum = sum};
    const VsJobItems items = {_("Checking the segmenter"), lessons->held_out->len, CHECKING_THREADS,
                              check_frame, &check};

    g_mutex_init(&check.mutex);

    const gboolean checked = observing && vs_job_spread(job, &vs_alone, &items, error);

    g_mutex_clear(&check.mutex);
    return checked ? g_steal_pointer(&sum) : NULL;
}

static void put_score(JsonObject *object, const char *key, double score)
{
    if (isnan(score))
        json_object_set_null_member(object, key);
    else
        json_object_set_double_member(object, key, score);
}

static void describe_scores(JsonObject *record, const VsLessons *lessons,
                            const VsConfusion *confusion)
{
    put_score(record, "miou", vs_confusion_mean_iou(confusion));
    put_score(record, "pixel_accuracy", vs_confusion_pixel_accuracy(confusion));
    put_score(record, "class_accuracy", vs_confusion_class_accuracy(confusion));

    JsonArray *classes = vs_json_add_array(record, "classes");
    for (int plane = 0; plane < confusion->classes; plane++) {
        const VsClass *class = lessons->classes->pdata[plane];
        JsonObject *entry = vs_json_add_element(classes);

        json_object_set_string_member(entry, "name", class->name);
        json_object_set_int_member(entry, "value", class->value);
        json_object_set_int_member(entry, "pixels", (gint64)vs_confusion_pixels(confusion, plane));
        put_score(entry, "iou", vs_confusion_iou(confusion, plane));
        put_score(entry, "accuracy", vs_confusion_recall(confusion, plane));
    }
}

static void describe_frames(JsonObject *object, const GPtrArray *frames)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    JsonArray *videos = vs_json_add_array(object, "videos");

    json_object_set_int_member(object, "frames", frames->len);

    JsonArray *names = vs_json_add_array(object, "names");
    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];

        json_array_add_string_element(names, frame->name);
        if (g_hash_table_add(seen, frame->group))
            json_array_add_string_element(videos, frame->group);
    }
}

void vs_describe_plan(JsonObject *record, const VsSegmenterPlan *plan, const char *encoder)
{
    g_autofree char *size = g_strdup_printf("%dx%d", plan->size.width, plan->size.height);
    g_autofree char *start = vs_pretrained_identity(encoder);

    json_object_set_string_member(record, "encoder", encoder);
    json_object_set_string_member(record, "encoder_sha256", start);
    json_object_set_string_member(record, "size", size);
    json_object_set_int_member(record, "steps", plan->steps);
    json_object_set_int_member(record, "seed", (gint64)plan->seed);
}

static gboolean train(VsJob *job, VsEngine *engine, const char *project_folder, VsLessons *lessons,
                      const VsSegmentOptions *options, GError **error)
{
    const VsSegmenterPlan plan = vs_segment_plan(lessons, options);
    const VsDomain frames = {lessons->learned->len, load_frame, lessons};
    g_autoptr(VsTensorSet) start = vs_pretrained_load(job, vs_segment_encoder(options), error);
    g_autoptr(VsTensorSet) model =
        start ? vs_segmenter_learn(job, engine, _("Training the segmenter"), &plan, start, &frames,
                                   error)
              : NULL;
    g_autoptr(VsConfusion) confusion =
        model ? check_model(job, engine, lessons, model, plan.size, error) : NULL;

    if (!confusion)
        return FALSE;

    g_autoptr(JsonObject) record = vs_document_new("verisim-segmenter");

    vs_describe_plan(record, &plan, vs_segment_encoder(options));
    describe_scores(record, lessons, confusion);
    json_object_set_boolean_member(record, "videos_known", !lessons->videos_unknown);
    describe_frames(vs_json_add_object(record, "learned"), lessons->learned);
    describe_frames(vs_json_add_object(record, "held_out"), lessons->held_out);
    return vs_segmenter_store(project_folder, lessons, model, record, error);
}

VsSegmenter *vs_segment(VsJob *job, VsEngine *engine, const char *project_folder,
                        VsProjectSnapshot *snapshot, const VsSegmentOptions *options,
                        GError **error)
{
    const VsSegmentOptions chosen = options ? *options : (VsSegmentOptions){0};

    if (!vs_segment_options_check(&chosen, error) || !vs_engine_info(engine, NULL, error))
        return NULL;
    vs_job_report(job, _("Reading the masks"), 0, 0);

    g_autoptr(VsLessons) lessons = vs_lessons_new(snapshot, error);
    g_autofd int lock = lessons ? vs_segmenter_lock(project_folder, error) : -1;

    if (lock < 0)
        return NULL;
    if (lessons->lost_masks > 0)
        vs_job_note(job,
                    g_dngettext(GETTEXT_PACKAGE,
                                "%u real frame takes no part, since its picture or mask is gone.",
                                "%u real frames take no part, since their pictures or masks are "
                                "gone.",
                                lessons->lost_masks),
                    lessons->lost_masks);
    if (lessons->videos_unknown)
        vs_job_note(job, _("The real frames’ names tell no videos apart, so the last sixth of them "
                           "checks the segmenter. If those are of a video that it learns from, it "
                           "will seem better than it is."));
    if (!train(job, engine, project_folder, lessons, &chosen, error))
        return NULL;

    g_autoptr(VsSegmenter) segmenter = vs_segmenter_open(project_folder, snapshot);

    if (segmenter->state == VS_SEGMENTER_READY)
        return g_steal_pointer(&segmenter);
    vs_fail(error, VS_ERROR_BAD_INPUT, "%s", segmenter->reason);
    return NULL;
}

typedef struct {
    VsEngine *engine;
    VsProject *project;
    VsSegmentOptions options;
    VsSegmenter *result;
} Segment;

static gboolean run(VsJob *job, gpointer state, GError **error)
{
    Segment *segment = state;
    g_autoptr(VsProjectSnapshot) snapshot = vs_project_snapshot(segment->project, error);

    if (snapshot)
        segment->result = vs_segment(job, segment->engine, vs_project_folder(segment->project),
                                     snapshot, &segment->options, error);
    return segment->result != NULL;
}

static void free_segment(gpointer state)
{
    Segment *segment = state;

    g_clear_pointer(&segment->result, vs_segmenter_free);
    vs_project_unref(segment->project);
    g_object_unref(segment->engine);
    g_free(segment);
}

static const VsJobKind kind = {run, free_segment};

VsJob *vs_segment_job_new(VsEngine *engine, VsProject *project, const VsSegmentOptions *options)
{
    Segment *segment = g_new0(Segment, 1);

    segment->engine = g_object_ref(engine);
    segment->project = vs_project_ref(project);
    if (options)
        segment->options = *options;
    segment->options.encoder = g_intern_string(segment->options.encoder);
    return vs_job_new(&kind, segment);
}

const VsSegmenter *vs_segment_job_result(VsJob *job)
{
    return ((Segment *)vs_job_state(job, &kind))->result;
}
