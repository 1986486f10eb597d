#include "app/evaluate/trial.h"

#include "app/evaluate/results.h"
#include "app/jobs/job-private.h"
#include "app/pretrained/pretrained.h"
#include "app/segment/learn.h"
#include "engine/base/file.h"
#include "engine/base/resize.h"
#include "engine/base/scale.h"
#include "engine/media/image-file.h"
#include "engine/media/weights.h"
#include "engine/nets/deeplab.h"

#include <glib/gi18n-lib.h>

#define PAPER_RATE 1e-5

enum { PAPER_PIXELS = 512 * 256, PAPER_BATCH = 8, PAPER_EPOCHS = 50 };

static const char *encoder_of(const VsEvaluateOptions *options)
{
    if (options->encoder)
        return options->encoder;
    return options->paper ? "resnet34" : "resnet18";
}

VsSegmenterPlan vs_trial_plan(const VsEvaluation *evaluation, int classes, guint frames)
{
    const VsEvaluateOptions *options = &evaluation->options;
    const guint64 paper_steps = (((guint64)frames * PAPER_EPOCHS) + PAPER_BATCH - 1) / PAPER_BATCH;
    VsSegmentOptions asked = vs_evaluate_segmenters(options);

    if (asked.steps == 0)
        asked.steps = options->paper ? (int)paper_steps : VS_EVALUATE_STEPS;

    VsSegmenterPlan plan = vs_segment_plan(evaluation->segmenter->lessons, &asked);

    plan.classes = classes;
    plan.patches = 0;
    if (options->paper) {
        plan.batch = PAPER_BATCH;
        plan.peak_rate = PAPER_RATE;
        if (asked.size.width == 0)
            plan.size = vs_size_shaped_like(plan.size, PAPER_PIXELS, VS_DEEPLAB_SIDE_MULTIPLE);
    }
    return plan;
}

char *vs_trial_schedule_text(const VsEvaluation *evaluation)
{
    const VsEvaluateOptions *options = &evaluation->options;
    const VsSegmenterPlan plan = vs_trial_plan(evaluation, 2, 1);
    g_autofree char *length =
        options->paper && options->steps == 0
            ? g_strdup_printf(_("%d epochs"), PAPER_EPOCHS)
            : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%d step", "%d steps", plan.steps),
                              plan.steps);

    return g_strdup_printf(_("DeepLabV3+ on %s at %dx%d, %s in batches of %d, one cycle up to a "
                             "rate of %g, no pasted patches, seed %u"),
                           encoder_of(options), plan.size.width, plan.size.height, length,
                           plan.batch, plan.peak_rate, (guint)plan.seed);
}

static VsSegmenterPlan plan_of(const VsTrial *trial)
{
    return vs_trial_plan(trial->evaluation, trial->classes, trial->sample->frames->len);
}

static char *key_after(const VsTrial *trial, const char *start)
{
    const VsSegmenterPlan plan = plan_of(trial);
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *schedule = g_strdup_printf(
        "%d %dx%d %d %d %s %" G_GUINT64_FORMAT, plan.classes, plan.size.width, plan.size.height,
        plan.batch, plan.steps, g_ascii_dtostr(rate, sizeof rate, plan.peak_rate), plan.seed);

    return vs_result_key(start, schedule, trial->sample->digest,
                         trial->translations ? vs_translations_identity(trial->translations) : "",
                         NULL);
}

char *vs_trial_key(const VsTrial *trial)
{
    g_autofree char *encoder = vs_pretrained_identity(encoder_of(&trial->evaluation->options));
    g_autofree char *start = trial->after ? key_after(trial->after, encoder) : g_strdup(encoder);

    g_assert(!trial->after || !trial->after->after);
    return key_after(trial, start);
}

/* Holds its model once that is trained, and its translated frames until then. */
static char *cache_of(const VsTrial *trial)
{
    g_autofree char *key = vs_trial_key(trial);

    return g_build_filename(vs_project_folder(trial->evaluation->project), "cache", "evaluation",
                            key, NULL);
}

typedef struct {
    const VsTrial *trial;
    VsSegmenterPlan plan;
    const char *folder; /* of the translated frames */
} Learning;

static char *translated_path(const Learning *learning, guint index)
{
    return g_strdup_printf("%s/%u.png", learning->folder, index);
}

/* The trainer loads frames while it holds the engine, so they are translated beforehand. They are
 * stored at the size that it would bring them to. */
static gboolean translate_frame(guint index, gpointer data, GError **error)
{
    const Learning *learning = data;
    const VsFrame *frame = learning->trial->sample->frames->pdata[index];
    g_autofree char *path = translated_path(learning, index);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;

    g_autoptr(VsImage) image =
        vs_translations_read(learning->trial->translations, frame, NULL, error);
    g_autoptr(VsImage) scaled =
        image ? vs_image_resize(image, NULL, vs_size_covering(frame->size, learning->plan.size),
                                error)
              : NULL;

    return scaled && vs_image_write_synthetic(scaled, NULL, path, error);
}

static gboolean load_frame(gpointer data, guint index, VsTrainingFrame *loaded, GError **error)
{
    const Learning *learning = data;
    const VsTrial *trial = learning->trial;
    const VsFrame *frame = trial->sample->frames->pdata[index];
    g_autofree char *path = translated_path(learning, index);
    g_autoptr(VsImage) image =
        trial->translations ? vs_image_read(path, error) : vs_frame_read_image(frame, error);
    g_autoptr(VsMask) mask = image ? trial->read_mask(trial->mask_data, frame, error) : NULL;

    loaded->mask =
        mask ? vs_mask_resize(mask, NULL, (VsSize){image->width, image->height}, error) : NULL;
    if (!loaded->mask)
        return FALSE;
    loaded->box = trial->translations ? (VsBox){0, 0, image->width, image->height} : frame->view;
    loaded->image = g_steal_pointer(&image);
    return TRUE;
}

static VsTensorSet *train(const VsTrial *trial, const VsTensorSet *start, const char *cache,
                          GError **error)
{
    const VsEvaluation *evaluation = trial->evaluation;
    g_autofree char *folder = g_build_filename(cache, "frames", NULL);
    Learning learning = {trial, plan_of(trial), folder};
    const VsDomain frames = {trial->sample->frames->len, load_frame, &learning};

    if (trial->translations) {
        const VsJobItems items = {_("Translating frames to learn from"), frames.count,
                                  vs_translations_threads(trial->translations), translate_frame,
                                  &learning};

        if (!vs_file_make_folder(folder, error) ||
            !vs_job_spread(evaluation->job, &vs_alone, &items, error))
            return NULL;
    }

    VsTensorSet *model = vs_segmenter_learn(evaluation->job, evaluation->engine, trial->activity,
                                            &learning.plan, start, &frames, error);

    if (model)
        vs_file_remove(folder, NULL);
    return model;
}

static VsTensorSet *recall_model(const VsTrial *trial)
{
    g_autofree char *cache = cache_of(trial);
    g_autofree char *path = g_build_filename(cache, "model.safetensors", NULL);

    return vs_weights_read(path, NULL);
}

/* Takes `start`, and fails if that is NULL. */
static VsTensorSet *make_model(const VsTrial *trial, VsTensorSet *start, gboolean keep,
                               GError **error)
{
    g_autoptr(VsTensorSet) taken = start;
    g_autofree char *cache = cache_of(trial);
    g_autofree char *path = g_build_filename(cache, "model.safetensors", NULL);
    g_autoptr(VsTensorSet) model = taken ? train(trial, taken, cache, error) : NULL;

    if (model && keep &&
        !(vs_file_make_folder(cache, error) && vs_weights_write(model, path, error)))
        return NULL;
    return g_steal_pointer(&model);
}

static VsTensorSet *first_model(const VsTrial *trial, gboolean keep, GError **error)
{
    const VsEvaluation *evaluation = trial->evaluation;
    VsTensorSet *model = recall_model(trial);

    if (model)
        return model;
    return make_model(trial,
                      vs_pretrained_load(evaluation->job, encoder_of(&evaluation->options), error),
                      keep, error);
}

void vs_trial_forget(const VsTrial *trial)
{
    g_autofree char *cache = cache_of(trial);

    vs_file_remove(cache, NULL);
}

VsObserving *vs_trial_observe(const VsTrial *trial, gboolean keep, GError **error)
{
    g_autoptr(VsTensorSet) model =
        trial->after ? make_model(trial, first_model(trial->after, TRUE, error), keep, error)
                     : first_model(trial, keep, error);

    return model ? vs_observing_new(trial->evaluation->engine, vs_observe_classes, model,
                                    plan_of(trial).size, error)
                 : NULL;
}

gboolean vs_count_segmentation(VsObserving *segmenter, const VsImage *image, const VsMask *truth,
                               VsBox box, VsConfusion *confusion, GError **error)
{
    const VsSize size = {box.width, box.height};
    g_autoptr(VsImage) seen = vs_image_resize(image, &box, vs_observing_size(segmenter), error);
    g_autoptr(VsPlanes) logits = seen ? vs_observing_run(segmenter, seen, error) : NULL;
    g_autoptr(VsMask) predicted = logits ? vs_planes_winners(logits, size, error) : NULL;
    g_autoptr(VsMask) inside = predicted ? vs_mask_resize(truth, &box, size, error) : NULL;

    if (inside)
        vs_confusion_count(confusion, inside, predicted);
    return inside != NULL;
}
