#include "app/distortion/label-check.h"

#include "app/distortion/judge-parts.h"
#include "app/distortion/judge.h"
#include "app/project/digest.h"
#include "engine/base/error.h"
#include "engine/base/resize.h"
#include "engine/distortion/combine.h"
#include "engine/distortion/measures.h"
#include "engine/metrics/confusion.h"

#include <glib/gi18n-lib.h>

enum { CALIBRATION_FRAMES = 48 };

struct VsLabelCheck {
    VsCourt court;
    const VsSegmenter *segmenter; /* the signal's */
    VsSegmenterSignal *signal;
    /* For each frame, a VsMask at the size of the maps: of the court's classes, and of the
     * segmenter's planes. */
    GPtrArray *labels, *truths;
    /* Structure would be calibrated on the run itself, so it is made to say nothing. */
    VsPlanes *no_structure;
    VsCalibration *no_calibration;
};

static gboolean check_possible(const VsSegmenter *segmenter, const VsProjectSnapshot *snapshot,
                               const VsFrame *frame, GError **error)
{
    if (!frame->mask_path)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("These frames have no masks"));
    if (segmenter->state != VS_SEGMENTER_READY)
        return vs_fail(error, VS_ERROR_BAD_INPUT, "%s", segmenter->reason);
    if (snapshot->shared_classes == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("No synthetic class is matched with a real one"));
    return vs_court_check_classes(segmenter->lessons->numbering, error);
}

static gboolean read_masks(VsLabelCheck *check, const VsFrame *frame, GError **error)
{
    const VsCourt *court = &check->court;
    g_autoptr(VsMask) numbers = vs_numbering_read_mask(court->numbering, frame, NULL, error);
    g_autoptr(VsMask) planes =
        numbers ? vs_lessons_read_mask(check->segmenter->lessons, frame, error) : NULL;
    g_autoptr(VsMask) labels =
        planes ? vs_court_labels(court, numbers, court->map_size, error) : NULL;
    VsMask *truth = labels ? vs_mask_resize(planes, NULL, court->map_size, error) : NULL;

    if (!truth)
        return FALSE;
    g_ptr_array_add(check->labels, g_steal_pointer(&labels));
    g_ptr_array_add(check->truths, truth);
    return TRUE;
}

VsLabelCheck *vs_label_check_new(VsJob *job, VsEngine *engine, const char *project_folder,
                                 VsProjectSnapshot *snapshot, const GPtrArray *frames,
                                 GError **error)
{
    g_autoptr(VsSegmenter) segmenter = vs_segmenter_open(project_folder, snapshot);
    const VsFrame *middle = frames->pdata[frames->len / 2];

    if (!check_possible(segmenter, snapshot, middle, error))
        return NULL;

    const VsNumbering *numbering = segmenter->lessons->numbering;
    const int classes = (int)numbering->classes->len;
    const VsSize map_size = vs_distortion_size(middle->size);
    VsLabelCheck *check = g_new(VsLabelCheck, 1);

    *check = (VsLabelCheck){
        .court = {job, engine, &vs_alone, numbering, classes, 2, vs_features_size(middle->size),
                  map_size},
        .segmenter = segmenter,
        .labels = g_ptr_array_new_with_free_func((GDestroyNotify)vs_mask_unref),
        .truths = g_ptr_array_new_with_free_func((GDestroyNotify)vs_mask_unref),
        .no_structure = vs_planes_new(map_size, VS_STRUCTURE_MEASURES),
        .no_calibration = vs_calibration_new(classes, VS_STRUCTURE_MEASURES, VS_SOUND_FRAMES, 0),
    };
    vs_calibration_finish(check->no_calibration);

    guint read = 0;

    while (read < frames->len && read_masks(check, frames->pdata[read], error))
        read++;
    if (read == frames->len)
        check->signal = vs_segmenter_signal_of(&check->court, g_steal_pointer(&segmenter),
                                               CALIBRATION_FRAMES, error);
    if (!check->signal)
        g_clear_pointer(&check, vs_label_check_free);
    return check;
}

void vs_label_check_free(VsLabelCheck *check)
{
    g_clear_pointer(&check->signal, vs_segmenter_signal_free);
    g_ptr_array_unref(check->labels);
    g_ptr_array_unref(check->truths);
    vs_planes_free(check->no_structure);
    vs_calibration_free(check->no_calibration);
    g_free(check);
}

void vs_label_check_identify(const VsLabelCheck *check, GChecksum *checksum)
{
    vs_checksum_add(checksum, "%s %s", VS_JUDGE_METHOD, check->segmenter->identity);
    for (guint i = 0; i < check->truths->len; i++) {
        const VsMask *truth = check->truths->pdata[i];

        g_checksum_update(checksum, (const guchar *)truth->values,
                          (gssize)(sizeof *truth->values * truth->width * truth->height));
    }
}

typedef struct {
    guint64 distorted, labelled;
} Area;

static void count_distorted(const VsLabelCheck *check, const VsPlanes *logits, const VsMask *labels,
                            Area *area)
{
    g_autoptr(VsPlanes) rivals = vs_segmenter_rivals(check->signal, logits, labels);
    const VsTestimony testimonies[VS_SIGNAL_COUNT] = {
        [VS_SIGNAL_SEGMENTER] = {rivals, vs_segmenter_calibration(check->signal)},
        [VS_SIGNAL_STRUCTURE] = {check->no_structure, check->no_calibration},
    };
    g_autoptr(VsDistortion) distortion = vs_distortion_combine(testimonies, labels);

    for (gsize i = 0; i < vs_planes_pixels(rivals); i++) {
        area->labelled += labels->values[i] != VS_DISTORTION_NO_CLASS;
        area->distorted += distortion->maps[VS_SIGNAL_SEGMENTER][i] >= VS_DISTORTION_THRESHOLD;
    }
}

gboolean vs_label_check_run(const VsLabelCheck *check, const GPtrArray *translations,
                            VsLabelScores *scores, GError **error)
{
    g_autoptr(VsConfusion) confusion =
        vs_confusion_new((int)check->segmenter->lessons->classes->len);
    Area area = {0};

    for (guint i = 0; i < translations->len; i++) {
        g_autoptr(VsPlanes) logits =
            vs_segmenter_logits(check->signal, translations->pdata[i], error);
        g_autoptr(VsMask) found =
            logits ? vs_planes_winners(logits, check->court.map_size, error) : NULL;

        if (!found)
            return FALSE;
        vs_confusion_count(confusion, check->truths->pdata[i], found);
        count_distorted(check, logits, check->labels->pdata[i], &area);
    }
    *scores =
        (VsLabelScores){(double)area.distorted / (double)MAX(area.labelled, 1),
                        vs_confusion_pixel_accuracy(confusion),
                        vs_confusion_class_accuracy(confusion), vs_confusion_mean_iou(confusion)};
    return TRUE;
}
