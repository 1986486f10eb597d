/* How well a network that has only seen virtual frames reads depth from the translations. */
#include "app/evaluate/marks.h"
#include "app/project/document.h"

#include <glib/gi18n-lib.h>

static gboolean mark(gpointer net, const VsCase *one, const VsImage *image, VsBox view,
                     double *marks, GError **error)
{
    VsDepthError miss;

    if (!one->depth)
        return TRUE;
    if (!vs_depth_measure(net, image, view, one->depth, &miss, error))
        return FALSE;
    marks[0] = miss.abs_rel;
    marks[1] = miss.sq_rel;
    marks[2] = miss.rmse;
    return TRUE;
}

static guint count_truths(const VsCases *cases, VsScoreTable *table)
{
    guint known = 0, without_unit = 0;

    for (const VsCase *one = cases->list; one < cases->list + cases->count; one++) {
        known += one->depth != NULL;
        without_unit += one->frame->depth_path || (one->partner && one->partner->depth_path);
    }
    if (known == 0)
        table->missing = g_strdup(
            without_unit > 0
                ? _("The unit of these frames’ depth maps is unknown. Give it as “depth_unit_mm” "
                    "in "
                    "a camera.json beside them, and add their folder again.")
                : _("This needs the true depth of these real frames: depth maps of their own, or "
                    "virtual frames of the same views that have them."));
    return known;
}

gboolean vs_add_depth_marker(VsEvaluation *evaluation, GPtrArray *viewers, GError **error)
{
    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "depth", _("Can depth be read from them?"));
    VsDepthNet *net = evaluation->depth_net;
    const guint known = count_truths(evaluation->cases, table);

    if (known == 0)
        return TRUE;
    if (net->state == VS_SEGMENTER_IMPOSSIBLE) {
        table->missing = g_strconcat(net->reason, ".", NULL);
        return TRUE;
    }

    const VsSegmentOptions options = vs_evaluate_segmenters(&evaluation->options);
    GError *cause = NULL;
    VsObserving *observing =
        vs_depth_net_load(net, evaluation->job, evaluation->engine,
                          vs_project_folder(evaluation->project), &options, &cause);

    if (!observing)
        return vs_score_table_go_without(
            table, _("This needs a depth network, which could not be had."), cause, error);
    vs_marks_explain(
        evaluation, table, known,
        g_strdup_printf(_("Means over frames, inside their field of view, without aligning scales. "
                          "The network is DeepLabV3+ on %s at %s, after %d steps on %u virtual "
                          "frames. “Virtual” is what it makes of the paired virtual frames."),
                        vs_json_text(net->record, "encoder"), vs_json_text(net->record, "size"),
                        (int)vs_json_count(net->record, "steps"), net->learned->len));
    vs_add_marker(evaluation, viewers,
                  (VsMarker){{VS_MARK_ABS_REL, 3},
                             net->identity,
                             TRUE,
                             mark,
                             observing,
                             (GDestroyNotify)vs_observing_free});
    return TRUE;
}
