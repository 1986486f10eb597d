/* SSIM and PSNR against the virtual frame of the same view. */
#include "app/evaluate/marks.h"
#include "app/navigate/view.h"
#include "engine/base/resize.h"
#include "engine/metrics/fidelity.h"

#include <glib/gi18n-lib.h>

static gboolean mark(G_GNUC_UNUSED gpointer data, const VsCase *one, const VsImage *image,
                     VsBox view, double *marks, GError **error)
{
    if (!one->partner)
        return TRUE;

    const VsBox box = vs_partner_view(one);
    /* The smaller of the two, so that no detail is asked for that one of them cannot have. */
    const VsSize size = vs_box_size(box.width < view.width ? box : view);
    g_autoptr(VsImage) whole = vs_frame_read_image(one->partner, error);
    g_autoptr(VsImage) truth = whole ? vs_image_resize(whole, &box, size, error) : NULL;
    g_autoptr(VsImage) part = truth ? vs_image_resize(image, &view, size, error) : NULL;

    if (!part)
        return FALSE;
    marks[0] = vs_ssim(part, truth);
    marks[1] = vs_psnr(part, truth);
    return TRUE;
}

void vs_add_paired_marker(VsEvaluation *evaluation, GPtrArray *viewers)
{
    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "paired", _("Are they true to the virtual view?"));
    const VsCases *cases = evaluation->cases;
    guint paired = 0, by_name = 0, learnt = 0;

    for (const VsCase *one = cases->list; one < cases->list + cases->count; one++) {
        paired += one->partner != NULL;
        by_name += one->by_name;
        learnt += one->partner && one->partner->split == VS_SPLIT_TRAIN;
    }
    if (paired == 0) {
        table->missing = g_strdup(
            _("This needs virtual frames of the same views as these real frames, and none has the "
              "pose of one, nor its name within its split."));
        return;
    }
    if (learnt > 0 && !evaluation->real->learnt)
        vs_evaluation_note(
            evaluation,
            _("Real frames whose virtual partner is in the train split: %u. The runs "
              "and the depth network have seen those views."),
            learnt);
    vs_marks_explain(evaluation, table, paired,
                     g_strdup_printf(_("Each is compared, inside its field of view, with a virtual "
                                       "frame. Paired by pose: %u, by name: %u."),
                                     paired - by_name, by_name));
    vs_add_marker(evaluation, viewers, (VsMarker){{VS_MARK_SSIM, 2}, "paired", .mark = mark});
}
