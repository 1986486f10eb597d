/* Realism where no network can be had: how far are colours and detail from the real frames'? */
#include "app/evaluate/results.h"
#include "app/evaluate/viewer.h"
#include "app/jobs/job-private.h"
#include "engine/metrics/look.h"

#include <glib/gi18n-lib.h>

/* Of each side, since their sketches are all held. Histograms need no more. */
enum { MOST_FRAMES = 200 };

typedef struct {
    VsViewer viewer;
    VsEvaluation *evaluation;
    VsScoreTable *table;
    VsSample *renders, *real;
    GPtrArray *sketches;
    VsLook *real_look; /* once it has been needed */
    char *key;
    GArray *distance; /* the one number, as it is kept */
} Looks;

static void make_room(Looks *self, const VsSample *sample)
{
    g_ptr_array_set_size(self->sketches, 0);
    g_ptr_array_set_size(self->sketches, (int)sample->frames->len);
}

static gboolean begin(VsViewer *viewer, const VsContender *contender)
{
    Looks *self = (Looks *)viewer;

    g_free(self->key);
    self->key = vs_result_key("looks", vs_evaluation_targets(self->evaluation)->digest,
                              vs_evaluation_inputs(self->evaluation)->digest,
                              vs_translations_identity(contender->translations), NULL);
    g_clear_pointer(&self->distance, g_array_unref);
    self->distance = vs_result_recall(self->evaluation, self->key);
    make_room(self, self->renders);
    return !self->distance || self->distance->len != 1;
}

static gboolean sketch(const Looks *self, const VsSample *sample, guint index, const VsImage *image,
                       GError **error)
{
    const VsFrame *frame = sample->frames->pdata[index];

    self->sketches->pdata[index] = vs_sketch(image, &frame->view, error);
    return self->sketches->pdata[index] != NULL;
}

static gboolean see(VsViewer *viewer, guint index, const VsImage *image, GError **error)
{
    return sketch((Looks *)viewer, viewer->sample, index, image, error);
}

static gboolean see_real(guint index, gpointer data, GError **error)
{
    const Looks *self = data;
    g_autoptr(VsImage) image = vs_frame_read_image(self->real->frames->pdata[index], error);

    return image && sketch(self, self->real, index, image, error);
}

static gboolean compare_and_keep(Looks *self, GError **error)
{
    g_autoptr(VsLook) look = vs_look_new(self->sketches);
    const VsJobItems items = {_("Looking at the frames to compare with"), self->real->frames->len,
                              g_get_num_processors(), see_real, self};

    if (!self->real_look) {
        make_room(self, self->real);
        if (!vs_job_spread(self->evaluation->job, &vs_alone, &items, error))
            return FALSE;
        self->real_look = vs_look_new(self->sketches);
    }

    const double distance = vs_look_distance(look, self->real_look);

    g_clear_pointer(&self->distance, g_array_unref);
    self->distance = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(double)), distance);
    return vs_result_keep(self->evaluation, self->key, self->distance, error);
}

static gboolean end(VsViewer *viewer, guint column, gboolean seen, GError **error)
{
    Looks *self = (Looks *)viewer;

    if (seen && !compare_and_keep(self, error))
        return FALSE;
    ((VsScoreRow *)self->table->rows->pdata[0])->cells[column] =
        vs_estimate_without_interval(g_array_index(self->distance, double, 0));
    return TRUE;
}

static void free_looks(VsViewer *viewer)
{
    Looks *self = (Looks *)viewer;

    vs_sample_free(self->renders);
    vs_sample_free(self->real);
    g_ptr_array_unref(self->sketches);
    g_clear_pointer(&self->real_look, vs_look_free);
    g_clear_pointer(&self->distance, g_array_unref);
    g_free(self->key);
    g_free(self);
}

void vs_add_look_viewer(VsEvaluation *evaluation, GPtrArray *viewers)
{
    if (vs_evaluation_targets(evaluation)->failure ||
        vs_evaluation_targets(evaluation)->frames->len == 0)
        return;

    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "looks",
                            evaluation->report->to_virtual ? _("Are colours and detail virtual?")
                                                           : _("Are colours and detail real?"));
    VsSample *renders = vs_sample_new(vs_evaluation_inputs(evaluation)->frames, MOST_FRAMES);
    Looks *self = g_new(Looks, 1);

    *self = (Looks){.viewer = {renders, begin, see, end, free_looks},
                    .evaluation = evaluation,
                    .table = table,
                    .renders = renders,
                    .real = vs_sample_new(vs_evaluation_targets(evaluation)->frames, MOST_FRAMES),
                    .sketches = g_ptr_array_new_with_free_func((GDestroyNotify)vs_planes_free)};
    g_ptr_array_add(viewers, self);
    vs_evaluation_add_columns(evaluation, table);
    vs_score_table_add_row(table, "look_distance", NULL, _("Colour and detail distance"))
        ->lower_is_better = TRUE;

    g_autofree char *translated = vs_sample_text(renders);
    g_autofree char *real = vs_sample_text(self->real);

    vs_score_table_explain(
        evaluation, table, renders, 0,
        g_strdup_printf(_("In place of a network’s judgement, the earth mover’s distance between "
                          "histograms of brightness, colour and detail. It does not see what a "
                          "picture shows. Translations: %s. Compared with: %s."),
                        translated, real));
}
