/* The report's pictures: a few renders with their labels and translations, and no real frame. */
#include "app/evaluate/evaluation.h"
#include "app/jobs/job-private.h"
#include "engine/base/resize.h"
#include "engine/base/scale.h"
#include "engine/media/raster.h"

#include <glib/gi18n-lib.h>

enum { SPREAD_EXAMPLES = 4, PICTURE_PIXELS = 320 * 180 };

static VsSize size_of(const VsFrame *frame)
{
    return vs_size_shaped_like(frame->size, PICTURE_PIXELS, 1);
}

/* Takes `image`, and fails if that is NULL. */
static gboolean add_picture(GStrvBuilder *pictures, VsImage *image, VsSize size, GError **error)
{
    g_autoptr(VsImage) taken = image;
    g_autoptr(VsImage) scaled = taken ? vs_image_resize(taken, NULL, size, error) : NULL;
    g_autoptr(GBytes) png = scaled ? vs_png_encode(&(VsRaster){.size = size,
                                                               .channels = 3,
                                                               .sample_size = 1,
                                                               .samples = scaled->pixels},
                                                   error)
                                   : NULL;
    g_autofree char *digits =
        png ? g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png)) : NULL;

    if (digits)
        g_strv_builder_add(pictures, digits);
    return digits != NULL;
}

/* `shown` gains the classes that it holds. */
static VsImage *paint_label(const VsEvaluation *evaluation, const VsFrame *frame, GHashTable *shown,
                            GError **error)
{
    g_autoptr(VsMask) whole = vs_frame_read_mask(frame, NULL, error);
    g_autoptr(VsMask) mask = whole ? vs_mask_resize(whole, NULL, size_of(frame), error) : NULL;
    VsImage *image = mask ? vs_image_new(mask->width, mask->height, error) : NULL;

    for (gsize i = 0; image && i < (gsize)mask->width * mask->height; i++) {
        const VsClass *class =
            vs_numbering_class(evaluation->numbering, frame->dataset, mask->values[i]);

        for (int channel = 0; class && channel < 3; channel++)
            image->pixels[(3 * i) + channel] = class->color >> (16 - (8 * channel)) & 255;
        g_hash_table_add(shown, (gpointer)class);
    }
    return image;
}

static gboolean add_example(VsEvaluation *evaluation, const VsFrame *frame, const char *caption,
                            GHashTable *shown, GError **error)
{
    g_autoptr(GStrvBuilder) pictures = g_strv_builder_new();
    const VsSize size = size_of(frame);

    if (!frame->mask_path)
        g_strv_builder_add(pictures, "");
    else if (!add_picture(pictures, paint_label(evaluation, frame, shown, error), size, error))
        return FALSE;
    if (!add_picture(pictures, vs_frame_read_image(frame, error), size, error))
        return FALSE;
    for (guint i = 0; i < evaluation->contenders->len; i++) {
        const VsContender *contender = vs_contender(evaluation, i);

        if (contender->run &&
            !add_picture(pictures,
                         vs_translations_read(contender->translations, frame, NULL, error), size,
                         error))
            return FALSE;
    }
    vs_report_add_example(evaluation->report, caption, g_strv_builder_end(pictures));
    return vs_job_may_continue(evaluation->job, error);
}

/* NULL if none of the renders has a score. */
static const VsScoredFrame *worst_of(const VsEvaluation *evaluation, const VsScores *scores)
{
    const VsScoredFrame *worst = NULL;

    for (guint i = 0; scores && i < evaluation->renders->frames->len; i++) {
        const VsScoredFrame *scored = vs_scores_find(scores, evaluation->renders->frames->pdata[i]);

        if (scored &&
            (!worst || scored->scores[VS_SIGNAL_COMBINED] > worst->scores[VS_SIGNAL_COMBINED]))
            worst = scored;
    }
    return worst;
}

gboolean vs_add_examples(VsEvaluation *evaluation, GError **error)
{
    g_autoptr(VsSample) spread = vs_sample_new(evaluation->renders->frames, SPREAD_EXAMPLES);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);

    vs_job_report(evaluation->job, _("Making the report"), 0, 0);
    for (guint i = 0; i < spread->frames->len; i++) {
        const VsFrame *frame = spread->frames->pdata[i];

        if (!add_example(evaluation, frame, frame->name, shown, error))
            return FALSE;
    }
    for (guint i = 0; i < evaluation->contenders->len; i++) {
        const VsContender *contender = vs_contender(evaluation, i);
        const VsScoredFrame *worst = worst_of(evaluation, contender->scores);
        g_autofree char *caption =
            worst ? g_strdup_printf(_("%s: the most distorted frame of %s, with a score of %.2f"),
                                    worst->frame->name, contender->title,
                                    (double)worst->scores[VS_SIGNAL_COMBINED])
                  : NULL;

        if (worst && !add_example(evaluation, worst->frame, caption, shown, error))
            return FALSE;
    }
    for (guint i = 0; i < evaluation->numbering->classes->len; i++) {
        const VsClass *class = evaluation->numbering->classes->pdata[i];

        if (g_hash_table_contains(shown, class))
            vs_report_add_legend(evaluation->report, class->name, class->color);
    }
    return TRUE;
}
