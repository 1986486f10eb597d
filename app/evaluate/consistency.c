/* The paper's eval-1: does a segmenter of real frames find the labels in the translations? */
#include "app/distortion/coverage.h"
#include "app/evaluate/results.h"
#include "app/evaluate/trial.h"
#include "app/evaluate/viewer.h"
#include "app/jobs/job-private.h"
#include "app/segment/segment.h"
#include "engine/base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { PAPER_FOLDS = 3 };

typedef struct {
    VsObserving *segmenter;
    char *identity;
    gboolean taught[VS_SEGMENTER_MAX_CLASSES]; /* for each matched plane: it has seen that class */

    /* Of the present contender. */
    char *key;
    GPtrArray *by_frame, *by_video;
} Fold;

typedef enum { PIXEL_ACCURACY, CLASS_ACCURACY, RECALL, MEAN_IOU, IOU, FOLD_MEAN_IOU } Score;

/* What a row of the table holds. */
typedef struct {
    Score score;
    int of; /* a plane or a fold */
} Figure;

typedef struct {
    VsViewer viewer;
    VsEvaluation *evaluation;
    VsScoreTable *table;
    const VsContender *contender; /* the present one */
    Fold folds[PAPER_FOLDS];
    guint fold_count;
    GArray *figures;
} Consistency;

static const VsLessons *lessons_of(const Consistency *self)
{
    return self->evaluation->segmenter->lessons;
}

static void clear_contender(Fold *fold)
{
    g_clear_pointer(&fold->key, g_free);
    g_clear_pointer(&fold->by_frame, g_ptr_array_unref);
    g_clear_pointer(&fold->by_video, g_ptr_array_unref);
}

static gboolean begin(VsViewer *viewer, const VsContender *contender)
{
    Consistency *self = (Consistency *)viewer;
    const int classes = (int)lessons_of(self)->classes->len;
    g_autofree char *planes = vs_evaluation_planes(self->evaluation);
    gboolean recalled = TRUE;

    self->contender = contender;
    for (Fold *fold = self->folds; fold < self->folds + self->fold_count; fold++) {
        clear_contender(fold);
        fold->key = vs_result_key("consistency", fold->identity, planes, viewer->sample->digest,
                                  vs_translations_identity(contender->translations),
                                  *contender->edits ? contender->edits : NULL, NULL);
        fold->by_frame = vs_confusions_new(viewer->sample->frames->len, classes);
        recalled &= vs_confusions_recall(self->evaluation, fold->key, fold->by_frame);
    }
    for (Fold *fold = self->folds; !recalled && fold < self->folds + self->fold_count; fold++) {
        g_ptr_array_unref(fold->by_frame);
        fold->by_frame = vs_confusions_new(viewer->sample->frames->len, classes);
    }
    return !recalled;
}

static gboolean see(VsViewer *viewer, guint index, const VsImage *image, GError **error)
{
    Consistency *self = (Consistency *)viewer;
    const VsFrame *frame = viewer->sample->frames->pdata[index];
    g_autoptr(VsMask) truth = vs_lessons_read_edited(
        lessons_of(self), frame, vs_numbering_kept(self->contender->numbering, frame), error);

    for (Fold *fold = self->folds; truth && fold < self->folds + self->fold_count; fold++) {
        if (!vs_count_segmentation(fold->segmenter, image, truth, frame->view,
                                   fold->by_frame->pdata[index], error))
            return FALSE;
    }
    return truth != NULL;
}

static double score_of(const VsConfusion *sum, Figure figure)
{
    switch (figure.score) {
    case PIXEL_ACCURACY:
        return vs_confusion_pixel_accuracy(sum);
    case CLASS_ACCURACY:
        return vs_confusion_class_accuracy(sum);
    case RECALL:
        return vs_confusion_recall(sum, figure.of);
    case IOU:
        return vs_confusion_iou(sum, figure.of);
    default:
        return vs_confusion_mean_iou(sum);
    }
}

/* Each fold has a matrix of its own, and the figures are means over the folds. */
static void measure(const guint *times, gconstpointer data, double *values)
{
    const Consistency *self = data;

    memset(values, 0, self->figures->len * sizeof(double));
    for (guint fold = 0; fold < self->fold_count; fold++) {
        g_autoptr(VsConfusion) sum = vs_confusions_sum(self->folds[fold].by_video, times);

        for (guint i = 0; i < self->figures->len; i++) {
            const Figure figure = g_array_index(self->figures, Figure, i);

            if (figure.score != FOLD_MEAN_IOU)
                values[i] += score_of(sum, figure) / self->fold_count;
            else if (figure.of == (int)fold)
                values[i] = score_of(sum, figure);
        }
    }
}

/* A class that the segmenter never saw would count against every translation. */
static void drop_untaught(const Fold *fold)
{
    for (guint i = 0; i < fold->by_video->len; i++) {
        VsConfusion *confusion = fold->by_video->pdata[i];
        const gsize classes = (gsize)confusion->classes;

        for (gsize cell = 0; cell < classes * classes; cell++)
            confusion->counts[cell] *= (guint64)fold->taught[cell / classes];
    }
}

static gboolean end(VsViewer *viewer, guint column, gboolean seen, GError **error)
{
    Consistency *self = (Consistency *)viewer;
    const VsStatistic statistic = {viewer->sample->videos->len, self->figures->len, measure, self};

    for (Fold *fold = self->folds; fold < self->folds + self->fold_count; fold++) {
        if (seen && !vs_confusions_keep(self->evaluation, fold->key, fold->by_frame, error))
            return FALSE;
        fold->by_video = vs_confusions_by_video(fold->by_frame, viewer->sample);
        drop_untaught(fold);
    }
    vs_score_table_fill(self->table, column, &statistic, self->evaluation->options.seed);
    return TRUE;
}

static void free_consistency(VsViewer *viewer)
{
    Consistency *self = (Consistency *)viewer;

    for (Fold *fold = self->folds; fold < self->folds + PAPER_FOLDS; fold++) {
        clear_contender(fold);
        g_clear_pointer(&fold->segmenter, vs_observing_free);
        g_free(fold->identity);
    }
    g_array_unref(self->figures);
    g_free(self);
}

static void add_row(Consistency *self, Figure figure, const char *key, const char *subject,
                    const char *title)
{
    g_array_append_val(self->figures, figure);
    vs_score_table_add_row(self->table, key, subject, title);
}

static void add_class_rows(Consistency *self, Score score, const char *key)
{
    for (guint plane = 0; plane < lessons_of(self)->classes->len; plane++) {
        const VsClass *class = vs_plane_class(self->evaluation, plane);

        if (class->shared >= 0)
            add_row(self, (Figure){score, (int)plane}, key, class->name, class->name);
    }
}

static void add_rows(Consistency *self)
{
    vs_evaluation_add_columns(self->evaluation, self->table);
    add_row(self, (Figure){PIXEL_ACCURACY, 0}, "pixel_accuracy", NULL, _("Pixel accuracy"));
    add_row(self, (Figure){CLASS_ACCURACY, 0}, "class_accuracy", NULL, _("Class accuracy"));
    add_class_rows(self, RECALL, "accuracy");
    add_row(self, (Figure){MEAN_IOU, 0}, "miou", NULL, _("mIoU"));
    add_class_rows(self, IOU, "iou");
    for (guint fold = 0; self->fold_count > 1 && fold < self->fold_count; fold++) {
        g_autofree char *number = g_strdup_printf("%u", fold + 1);
        g_autofree char *title = g_strdup_printf(_("all classes, fold %u"), fold + 1);

        add_row(self, (Figure){FOLD_MEAN_IOU, (int)fold}, "fold_miou", number, title);
    }
}

static void note_unmatched(VsEvaluation *evaluation)
{
    g_autofree char *names = vs_untaught_classes(evaluation->segmenter->lessons);

    if (names)
        vs_evaluation_note(evaluation,
                           _("These classes of the renders match no class that the real masks "
                             "teach, so their pixels are not counted: %s."),
                           names);
}

static gboolean knows_all(const Consistency *self, const Fold *fold)
{
    for (guint plane = 0; plane < lessons_of(self)->classes->len; plane++) {
        if (vs_plane_class(self->evaluation, plane)->shared >= 0 && !fold->taught[plane])
            return FALSE;
    }
    return TRUE;
}

/* A segmenter has a plane for each class of the real folders, also for one that only their other
 * splits show. */
static gboolean find_taught(const Consistency *self, Fold *fold, const GPtrArray *learned,
                            GError **error)
{
    for (guint i = 0; i < learned->len && !knows_all(self, fold); i++) {
        g_autoptr(VsMask) mask =
            vs_job_may_continue(self->evaluation->job, error)
                ? vs_lessons_read_mask(lessons_of(self), learned->pdata[i], error)
                : NULL;

        if (!mask)
            return FALSE;
        for (gsize pixel = 0; pixel < (gsize)mask->width * mask->height; pixel++) {
            if (mask->values[pixel] != VS_NO_PLANE)
                fold->taught[mask->values[pixel]] = TRUE;
        }
    }
    return TRUE;
}

static void note_untaught(const Consistency *self)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint plane = 0; plane < lessons_of(self)->classes->len; plane++) {
        const VsClass *class = vs_plane_class(self->evaluation, plane);
        gboolean taught = TRUE;

        for (guint fold = 0; fold < self->fold_count; fold++)
            taught &= self->folds[fold].taught[plane];
        if (class->shared >= 0 && !taught)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", class->name);
    }
    if (names->len > 0)
        vs_evaluation_note(self->evaluation,
                           _("These classes are in none of the real frames that a segmenter learnt "
                             "from, so their pixels are not counted for it: %s."),
                           names->str);
}

static void note_seen_videos(VsEvaluation *evaluation, const GPtrArray *learned)
{
    const guint shared = vs_sample_shared_videos(evaluation->labelled, learned);

    if (shared > 0 && !evaluation->segmenter->lessons->videos_unknown)
        vs_evaluation_note(evaluation,
                           _("Videos of the renders that are named as a real one which the "
                             "segmenter learnt from: %u of %u. If those renders were made from "
                             "these videos, eval-1 flatters every column."),
                           shared, evaluation->labelled->videos->len);
}

/* These two give the part of the protocol that describes the segmenters. */

static char *use_project_segmenter(Consistency *self, GError **error)
{
    VsEvaluation *evaluation = self->evaluation;

    if (evaluation->segmenter->state != VS_SEGMENTER_READY) {
        const VsSegmentOptions how = vs_evaluate_segmenters(&evaluation->options);

        vs_job_note(evaluation->job, "%s",
                    evaluation->segmenter->state == VS_SEGMENTER_ABSENT
                        ? _("The project has no segmenter yet, so one is trained first.")
                        : _("The project’s segmenter no longer fits its real masks, so it is "
                            "trained again first."));

        VsSegmenter *trained =
            vs_segment(evaluation->job, evaluation->engine, vs_project_folder(evaluation->project),
                       evaluation->snapshot, &how, error);

        if (!trained)
            return NULL;
        vs_segmenter_free(evaluation->segmenter);
        evaluation->segmenter = trained;
    }
    self->fold_count = 1;
    self->folds[0].identity = g_strdup(evaluation->segmenter->identity);
    self->folds[0].segmenter =
        vs_segmenter_observe(evaluation->segmenter, evaluation->engine, error);
    if (!self->folds[0].segmenter ||
        !find_taught(self, self->folds, lessons_of(self)->learned, error))
        return NULL;
    note_seen_videos(evaluation, lessons_of(self)->learned);
    return g_strdup_printf(_("The project’s segmenter learnt from %u real frames, and has an mIoU "
                             "of %.3f on %u others."),
                           lessons_of(self)->learned->len, evaluation->segmenter->miou,
                           lessons_of(self)->held_out->len);
}

static VsMask *read_planes(gconstpointer lessons, const VsFrame *frame, GError **error)
{
    return vs_lessons_read_mask(lessons, frame, error);
}

static gboolean train_fold(Consistency *self, const VsSample *all, guint fold, GError **error)
{
    const VsLessons *lessons = lessons_of(self);
    g_autoptr(GPtrArray) frames = g_ptr_array_new();

    for (guint i = 0; i < all->frames->len; i++) {
        if (all->video_of[i] % PAPER_FOLDS != fold)
            g_ptr_array_add(frames, all->frames->pdata[i]);
    }

    g_autoptr(VsSample) sample = vs_sample_new(frames, G_MAXUINT);
    const VsTrial trial = {.evaluation = self->evaluation,
                           .activity = _("Training a fold’s segmenter"),
                           .classes = (int)lessons->classes->len,
                           .sample = sample,
                           .read_mask = read_planes,
                           .mask_data = lessons};

    if (!vs_sample_digest(sample, self->evaluation->job, read_planes, lessons, error))
        return FALSE;

    self->folds[fold].identity = vs_trial_key(&trial);
    self->folds[fold].segmenter = vs_trial_observe(&trial, TRUE, error);
    return self->folds[fold].segmenter && find_taught(self, &self->folds[fold], frames, error);
}

static char *train_folds(Consistency *self, GError **error)
{
    g_autoptr(GPtrArray) frames = g_ptr_array_copy(lessons_of(self)->learned, NULL, NULL);

    g_ptr_array_extend(frames, lessons_of(self)->held_out, NULL, NULL);

    g_autoptr(VsSample) all = vs_sample_new(frames, G_MAXUINT);
    g_autofree char *schedule = vs_trial_schedule_text(self->evaluation);

    if (all->videos->len < PAPER_FOLDS) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("Three folds need real masks from three videos outside the test split, and "
                  "there are %u"),
                all->videos->len);
        return NULL;
    }
    for (; self->fold_count < PAPER_FOLDS; self->fold_count++) {
        if (!train_fold(self, all, self->fold_count, error))
            return NULL;
    }
    note_seen_videos(self->evaluation, frames);
    return g_strdup_printf(_("Figures are means over three segmenters, each of which learnt from "
                             "two thirds of %u real videos with %u frames: %s."),
                           all->videos->len, frames->len, schedule);
}

gboolean vs_add_consistency_viewer(VsEvaluation *evaluation, GPtrArray *viewers, GError **error)
{
    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "consistency", _("Do the labels hold? (eval-1)"));

    if (!vs_evaluation_has_lessons(evaluation, 2, table))
        return TRUE;
    if (evaluation->labelled->frames->len == 0)
        return vs_score_table_go_without(
            table, _("This needs renders with masks, and those of this split have none."), NULL,
            error);

    Consistency *self = g_new(Consistency, 1);
    GError *cause = NULL;

    *self = (Consistency){.viewer = {evaluation->labelled, begin, see, end, free_consistency},
                          .evaluation = evaluation,
                          .table = table,
                          .figures = g_array_new(FALSE, FALSE, sizeof(Figure))};

    g_autofree char *segmenters =
        (evaluation->options.paper ? train_folds : use_project_segmenter)(self, &cause);
    g_autofree char *frames = vs_sample_text(evaluation->labelled);

    if (!segmenters) {
        free_consistency(&self->viewer);
        return vs_score_table_go_without(
            table, _("This needs a segmenter of real frames, and none could be trained."), cause,
            error);
    }
    g_ptr_array_add(viewers, self);
    add_rows(self);
    note_unmatched(evaluation);
    note_untaught(self);
    vs_score_table_explain(
        evaluation, table, evaluation->labelled, evaluation->labelled->videos->len,
        g_strdup_printf(_("%s The translations of %s are segmented, and compared with their "
                          "labels in one confusion matrix. Means skip classes that the labels "
                          "lack. %s"),
                        vs_evaluation_protocol(evaluation), frames, segmenters));
    return TRUE;
}
