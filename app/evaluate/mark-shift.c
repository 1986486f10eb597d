/* How far corruption moves the features of a run's encoder. */
#include "app/evaluate/marks.h"
#include "app/jobs/job-private.h"
#include "app/jobs/model.h"
#include "app/project/digest.h"
#include "app/project/run.h"
#include "engine/base/error.h"
#include "engine/media/image-file.h"
#include "engine/media/weights.h"
#include "engine/nets/model-file.h"
#include "engine/perceive/encoder.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Another machine's arithmetic may round a few levels differently. */
#define SAME_PICTURE_PSNR 45.0

static const VsMarkRange range = {VS_MARK_SHIFT, 1};

typedef enum { UNCHECKED, GENUINE, LOST } Original;

typedef struct {
    VsEvaluation *evaluation;
    Original *originals; /* for each case */
    VsObserving *encoder;
    double *marks;
} Shift;

/* The file may have been replaced since, so it has to give the corrupted picture again. */
static gboolean is_genuine(VsImage *original, const VsImage *image, const VsCorrupted *entry)
{
    g_autoptr(VsImage) again =
        original && original->width == image->width && original->height == image->height
            ? vs_corrupt(original, &entry->corruptions, vs_corrupted_key(entry), NULL)
            : NULL;

    return again && vs_psnr(again, image) >= SAME_PICTURE_PSNR;
}

static gboolean mark(guint index, gpointer data, GError **error)
{
    const Shift *self = data;
    const VsCase *one = &self->evaluation->cases->list[index];
    Original *state = &self->originals[index];

    if (!one->corrupted || !one->corrupted->original || *state == LOST)
        return TRUE;

    g_autoptr(VsImage) original = vs_image_read(one->corrupted->original, NULL);
    g_autoptr(VsImage) image = vs_frame_read_image(one->frame, error);

    if (image && *state == UNCHECKED)
        *state = is_genuine(original, image, one->corrupted) ? GENUINE : LOST;
    if (!image || !original || *state == LOST)
        return image != NULL;

    const VsBox view = one->frame->view;
    g_autoptr(VsPlanes) before = vs_observing_run_box(self->encoder, original, view, error);
    g_autoptr(VsPlanes) after =
        before ? vs_observing_run_box(self->encoder, image, view, error) : NULL;

    if (after)
        self->marks[index] = vs_feature_shift(before, after);
    return after != NULL;
}

static VsObserving *load_encoder(const VsEvaluation *evaluation, const VsContender *contender,
                                 GError **error)
{
    g_autofree char *folder = vs_run_folder(vs_project_folder(evaluation->project), contender->run);
    g_autofree char *path = vs_run_model_path(folder);
    g_autoptr(VsTensorSet) weights = vs_weights_read(path, error);
    g_autoptr(VsStateDict) model = weights ? vs_state_dict_new(weights, error) : NULL;
    g_autofree char *digest = model ? vs_file_digest(path, error) : NULL;

    if (!digest || !vs_contender_check_unchanged(contender, digest, error))
        return NULL;
    return vs_observing_new(evaluation->engine, vs_observe_encoder, weights, model->scale, error);
}

static gboolean has_encoder(const VsContender *contender)
{
    return contender->run && !vs_translations_are_imported(contender->translations);
}

static gboolean mark_run(Shift *self, guint column, GError **error)
{
    const VsEvaluation *evaluation = self->evaluation;
    const VsContender *contender = vs_contender(evaluation, column);
    const char *identity = vs_translations_identity(contender->translations);

    if (!has_encoder(contender) || vs_marks_recall(evaluation, column, range, "shift", identity))
        return TRUE;

    g_autoptr(VsObserving) encoder = load_encoder(evaluation, contender, error);
    const VsJobItems items = {_("Comparing a run’s features"), evaluation->cases->count,
                              vs_translations_threads(contender->translations), mark, self};

    self->encoder = encoder;
    self->marks = vs_marks_of(evaluation->marks, column, VS_MARK_SHIFT);
    return encoder && vs_job_spread(evaluation->job, &vs_alone, &items, error) &&
           vs_marks_keep(evaluation, column, range, "shift", identity, error);
}

static gboolean mark_runs(VsEvaluation *evaluation, GError **error)
{
    Shift self = {evaluation, .originals = g_new0(Original, evaluation->cases->count)};
    gboolean done = TRUE;

    for (guint column = 0; done && column < evaluation->contenders->len; column++)
        done = mark_run(&self, column, error);
    g_free(self.originals);
    return done;
}

gboolean vs_mark_feature_shift(VsEvaluation *evaluation, GError **error)
{
    VsScoreTable *table = vs_report_add_table(evaluation->report, "features",
                                              _("How far does corruption move the features?"));
    const VsCases *cases = evaluation->cases;
    const double *last = NULL;
    guint corrupted = 0, marked = 0;
    GError *cause = NULL;

    for (guint i = 0; i < cases->count; i++)
        corrupted += cases->list[i].corrupted != NULL;
    for (guint column = 0; column < evaluation->contenders->len; column++)
        if (has_encoder(vs_contender(evaluation, column)))
            last = vs_marks_of(evaluation->marks, column, VS_MARK_SHIFT);
    if (corrupted == 0 || !last) {
        table->missing =
            g_strdup(last ? vs_no_corrupted_frames()
                          : _("This needs a run with a model, and not another tool’s output."));
        return TRUE;
    }
    if (!mark_runs(evaluation, &cause))
        return vs_score_table_go_without(table, _("A run’s encoder could not be run."), cause,
                                         error);
    for (guint i = 0; i < cases->count; i++)
        marked += !isnan(last[i]);
    if (marked == 0)
        table->missing =
            g_strdup(_("This needs the pictures that these frames were corrupted from, "
                       "and they have been moved or changed."));
    else
        vs_marks_explain(evaluation, table, marked,
                         g_strdup(_("The shift is one minus the cosine between a generator’s "
                                    "features of a frame and of its original, halfway through the "
                                    "residual blocks, averaged over places. Its correlation with "
                                    "PSNR is Spearman’s, over frames.")));
    return TRUE;
}
