#include "app/distortion/filter.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

gboolean vs_scores_are_complete(const VsScores *scores)
{
    const GPtrArray *frames = vs_scores_basis(scores)->frames;

    for (guint i = 0; i < frames->len; i++) {
        const VsFrame *frame = frames->pdata[i];

        if (!frame->left_out && !vs_scores_entry(scores, frame))
            return FALSE;
    }
    return TRUE;
}

static gboolean do_without(VsDistortionFilter filter, const char *lack, VsScores **scores,
                           GError **error)
{
    g_clear_pointer(scores, vs_scores_unref);
    return !vs_filter_is_on(filter) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("%s. To filter by distortion, score it first: with “verisim distortion”, or "
                     "on the Inspect page"),
                   lack);
}

gboolean vs_filter_find_scores(VsDistortionFilter filter, VsProject *project,
                               VsProjectSnapshot *snapshot, const char *run, VsScores **scores,
                               GError **error)
{
    g_autofree char *path = vs_scores_path(vs_project_folder(project), run);
    g_autoptr(GError) cause = NULL;

    *scores = NULL;
    if (!vs_filter_is_on(filter) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    *scores = vs_scores_read(project, snapshot, run, &cause);
    if (!*scores)
        return do_without(filter, cause->message, scores, error);
    return !vs_filter_is_on(filter) || vs_scores_are_complete(*scores) ||
           do_without(filter,
                      vs_scores_count_outdated(*scores) > 0
                          ? _("Some masks have been edited since the run was scored")
                          : _("Only some of the run's frames have been scored"),
                      scores, error);
}

gboolean vs_filter_check_scores(VsDistortionFilter filter, const VsTranslations *translations,
                                VsScores **scores, GError **error)
{
    return !*scores ||
           g_str_equal(vs_translations_identity(translations),
                       vs_scores_basis(*scores)->parts[VS_BASIS_TRANSLATIONS]) ||
           do_without(filter, _("The run's translations have changed since it was scored"), scores,
                      error);
}

static gboolean is_above(VsDistortionFilter filter, const VsScoredFrame *scored)
{
    return filter.max_score > 0 && scored->scores[VS_SIGNAL_COMBINED] > filter.max_score;
}

char *vs_filter_rejection(VsDistortionFilter filter, const VsScores *scores, const VsFrame *frame,
                          const char **reason)
{
    if (!vs_filter_is_on(filter) || !vs_basis_can_judge(vs_scores_basis(scores), frame))
        return NULL;

    const VsScoredFrame *scored = vs_scores_find(scores, frame);

    *reason = scored ? "distorted" : "unscored";
    if (!scored)
        return g_strdup(_("Its distortion could not be scored"));
    if (!is_above(filter, scored))
        return NULL;
    return g_strdup_printf(_("Its distortion score, %.3f, is above %g"),
                           scored->scores[VS_SIGNAL_COMBINED], filter.max_score);
}

const VsClass *vs_filter_claim_class(VsNumbering *numbering)
{
    return vs_numbering_claim_ignored(numbering, "distorted");
}

gboolean vs_filter_mark(VsDistortionFilter filter, const VsScores *scores, const VsFrame *frame,
                        const VsClass *class, VsMask *mask, VsMaskFormat *format, GError **error)
{
    while (format && format->kind == VS_MASK_PALETTE && format->palette_size <= (int)class->value)
        format->palette[format->palette_size++] = class->color;
    return vs_scores_mark(scores, frame, filter.ignore_from, mask, class->value, NULL, error);
}

VsFilterEffect vs_filter_effect(VsDistortionFilter filter, const VsScores *scores)
{
    const GPtrArray *frames = vs_scores_frames(scores);
    VsFilterEffect effect = {0};
    double pixels = 0, marked = 0;

    for (guint i = 0; i < frames->len; i++) {
        const VsScoredFrame *scored = frames->pdata[i];

        if (scored->failure || scored->frame->left_out)
            continue;
        effect.frames++;
        if (is_above(filter, scored)) {
            effect.above++;
            continue;
        }

        const double area = (double)scored->frame->size.width * scored->frame->size.height;
        const float share =
            filter.ignore_from > 0 ? vs_scored_share(scored, filter.ignore_from) : 0;

        effect.marked += share > 0;
        marked += share * area;
        pixels += area;
    }
    effect.marked_share = pixels > 0 ? marked / pixels : 0;
    return effect;
}
