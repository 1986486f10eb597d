#include "app/distortion/judge.h"

#include "app/distortion/judge-parts.h"
#include "app/jobs/even-sample.h"
#include "engine/base/error.h"
#include "engine/distortion/combine.h"
#include "engine/distortion/measures.h"

#include <glib/gi18n-lib.h>

#define STRUCTURE_CEILING 7.0F

/* The test split is learned from only if the others have fewer than the first. */
enum { ENOUGH_FRAMES = 40, MOST_FRAMES = 120 };

struct VsJudge {
    VsCourt court;
    VsTranslations *translations;
    GPtrArray *sample;   /* VsFrame */
    GPtrArray *exhibits; /* for each of them its VsExhibit */
    VsCalibration *structure;
    VsSegmenterSignal *segmenter;
    VsFeatureSignal *features;
};

static GPtrArray *choose_sample(const GPtrArray *frames)
{
    g_autoptr(GPtrArray) untested = g_ptr_array_new();

    for (guint i = 0; i < frames->len; i++) {
        if (((const VsFrame *)frames->pdata[i])->split != VS_SPLIT_TEST)
            g_ptr_array_add(untested, frames->pdata[i]);
    }
    return vs_even_sample(untested->len >= ENOUGH_FRAMES ? untested : frames, MOST_FRAMES);
}

static VsExhibit *read_exhibit(const VsJudge *judge, const VsFrame *frame, GError **error)
{
    g_autoptr(VsImage) source = vs_frame_read_image(frame, error);
    g_autoptr(VsImage) translation =
        source ? vs_translations_read(judge->translations, frame, source, error) : NULL;

    return translation ? vs_exhibit_new(&judge->court, frame, source, translation, error) : NULL;
}

static gboolean take_exhibit(guint index, gpointer data, GError **error)
{
    const VsJudge *judge = data;
    GError *cause = NULL;
    VsExhibit *exhibit = read_exhibit(judge, judge->sample->pdata[index], &cause);

    if (!exhibit)
        return vs_pass_over_bad_file(cause, error);
    judge->exhibits->pdata[index] = exhibit;
    vs_calibration_add(judge->structure, exhibit->structure, exhibit->labels);
    return TRUE;
}

static gboolean take_exhibits(VsJudge *judge, GError **error)
{
    g_ptr_array_set_size(judge->exhibits, (int)judge->sample->len);

    const gboolean taken = vs_court_spread(&judge->court, _("Reading translations"),
                                           judge->sample->len, take_exhibit, judge, error);

    for (guint i = judge->sample->len; i-- > 0;) {
        if (!judge->exhibits->pdata[i]) {
            g_ptr_array_steal_index(judge->exhibits, i);
            g_ptr_array_remove_index(judge->sample, i);
        }
    }
    vs_calibration_finish(judge->structure);
    return taken;
}

VsJudge *vs_judge_new(VsJob *job, VsEngine *engine, VsProject *project, VsProjectSnapshot *snapshot,
                      const VsNumbering *numbering, VsTranslations *translations,
                      const GPtrArray *frames, GError **error)
{
    g_return_val_if_fail(frames->len > 0, NULL);

    if (!vs_court_check_classes(numbering, error))
        return NULL;

    const VsSize size = ((const VsFrame *)frames->pdata[frames->len / 2])->size;
    const int classes = (int)numbering->classes->len;
    VsJudge *judge = g_new(VsJudge, 1);
    g_autoptr(GError) cause = NULL;

    *judge = (VsJudge){
        .court = {job, engine, vs_engine_team(engine), numbering, classes,
                  vs_translations_threads(translations), vs_features_size(size),
                  vs_distortion_size(size)},
        .translations = translations,
        .sample = choose_sample(frames),
        .exhibits = g_ptr_array_new_with_free_func((GDestroyNotify)vs_exhibit_free),
        .structure = vs_calibration_new(classes, VS_STRUCTURE_MEASURES, VS_UNKNOWN_FRAMES,
                                        STRUCTURE_CEILING),
    };
    if (take_exhibits(judge, &cause))
        judge->segmenter = vs_segmenter_signal_new(&judge->court, project, snapshot, &cause);
    if (!cause)
        judge->features = vs_feature_signal_new(&judge->court, judge->exhibits, &cause);
    if (!cause)
        return judge;
    vs_judge_free(judge);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

void vs_judge_free(VsJudge *judge)
{
    g_clear_pointer(&judge->features, vs_feature_signal_free);
    g_clear_pointer(&judge->segmenter, vs_segmenter_signal_free);
    vs_calibration_free(judge->structure);
    g_ptr_array_unref(judge->exhibits);
    g_ptr_array_unref(judge->sample);
    g_free(judge);
}

gboolean vs_judge_has(const VsJudge *judge, VsSignal signal)
{
    return (signal != VS_SIGNAL_SEGMENTER || judge->segmenter) &&
           (signal != VS_SIGNAL_FEATURES || judge->features);
}

VsDistortion *vs_judge_frame(VsJudge *judge, const VsFrame *frame, GError **error)
{
    guint index = 0;
    const gboolean sampled = g_ptr_array_find(judge->sample, frame, &index);
    g_autoptr(VsExhibit) own = sampled ? NULL : read_exhibit(judge, frame, error);
    const VsExhibit *exhibit = sampled ? judge->exhibits->pdata[index] : own;
    g_autoptr(VsPlanes) segmenter = NULL;
    g_autoptr(VsPlanes) features = NULL;

    if (!exhibit ||
        (judge->segmenter &&
         !(segmenter = vs_segmenter_measure(judge->segmenter, exhibit, error))) ||
        (judge->features && !(features = vs_feature_measure(judge->features, exhibit, error))))
        return NULL;

    const VsTestimony testimonies[VS_SIGNAL_COUNT] = {
        [VS_SIGNAL_SEGMENTER] = {segmenter,
                                 segmenter ? vs_segmenter_calibration(judge->segmenter) : NULL},
        [VS_SIGNAL_FEATURES] = {features,
                                features ? vs_feature_calibration(judge->features) : NULL},
        [VS_SIGNAL_STRUCTURE] = {exhibit->structure, judge->structure},
    };

    return vs_distortion_combine(testimonies, exhibit->labels);
}
