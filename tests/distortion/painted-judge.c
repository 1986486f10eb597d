/* Takes the place of app/distortion/judge.c at link time, so that a test knows every map in
 * advance. See painted.h. */
#include "app/distortion/judge.h"
#include "tests/distortion/painted.h"

struct VsJudge {
    const VsNumbering *numbering;
    VsTranslations *translations;
};

int vs_judged_frames;
gboolean vs_judge_lacks_features;

VsJudge *vs_judge_new(G_GNUC_UNUSED VsJob *job, G_GNUC_UNUSED VsEngine *engine,
                      G_GNUC_UNUSED VsProject *project, G_GNUC_UNUSED VsProjectSnapshot *snapshot,
                      const VsNumbering *numbering, VsTranslations *translations,
                      G_GNUC_UNUSED const GPtrArray *frames, G_GNUC_UNUSED GError **error)
{
    return g_memdup2(&(VsJudge){numbering, translations}, sizeof(VsJudge));
}

void vs_judge_free(VsJudge *judge)
{
    g_free(judge);
}

gboolean vs_judge_has(G_GNUC_UNUSED const VsJudge *judge, VsSignal signal)
{
    return signal != VS_SIGNAL_SEGMENTER &&
           (signal != VS_SIGNAL_FEATURES || !vs_judge_lacks_features);
}

static guint8 index_of(const VsNumbering *numbering, guint32 value)
{
    for (guint i = 0; i < numbering->classes->len; i++) {
        const VsClass *class = numbering->classes->pdata[i];

        if (class->value == value && !class->ignored)
            return i;
    }
    return VS_DISTORTION_NO_CLASS;
}

VsDistortion *vs_judge_frame(VsJudge *judge, const VsFrame *frame, GError **error)
{
    g_autoptr(VsMask) mask = vs_numbering_read_mask(judge->numbering, frame, NULL, error);
    g_autoptr(VsImage) image =
        mask ? vs_translations_read(judge->translations, frame, NULL, error) : NULL;

    if (!image)
        return NULL;

    VsDistortion *result = vs_distortion_new((VsSize){image->width / 2, image->height / 2});
    const gsize area = (gsize)result->size.width * result->size.height;

    result->labels = g_malloc(area);
    result->looks = g_malloc(area);
    for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++)
        result->maps[signal] = vs_judge_has(judge, signal) ? g_malloc(area) : NULL;
    for (gsize i = 0; i < area; i++) {
        const gsize at = i / result->size.width * 2 * image->width + i % result->size.width * 2;
        const guint8 *rgb = image->pixels + 3 * at;
        const guint8 levels[VS_SIGNAL_COUNT] = {MAX(rgb[0], rgb[1]), 0, rgb[0], rgb[1]};

        result->labels[i] = index_of(judge->numbering, mask->values[at]);
        result->looks[i] = rgb[0] ? index_of(judge->numbering, rgb[2]) : result->labels[i];
        for (VsSignal signal = 0; signal < VS_SIGNAL_COUNT; signal++) {
            if (!result->maps[signal])
                continue;
            result->maps[signal][i] = levels[signal];
            result->scores[signal] = MAX(result->scores[signal], (float)levels[signal] / 255);
        }
    }
    g_atomic_int_inc(&vs_judged_frames);
    return result;
}
