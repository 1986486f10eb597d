/* Consistency without any mask or network: does a translation have its edges where the render has?
 */
#include "app/evaluate/edges.h"

#include "app/evaluate/results.h"
#include "app/evaluate/viewer.h"
#include "engine/base/resize.h"
#include "engine/distortion/measures.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* In pixels of a distortion map. Finer texture is what a translation is meant to add. */
#define BLUR 1.5F

enum { COLORS = 3 };

typedef struct {
    VsViewer viewer;
    VsEvaluation *evaluation;
    VsScoreTable *table;
    char *key;
    GArray *by_frame; /* double */
} Edges;

/* How steeply the colour changes at each pixel. */
static VsPlanes *edge_strengths(const VsImage *image)
{
    const VsSize size = {image->width, image->height};
    g_autoptr(VsPlanes) colors = vs_planes_new(size, COLORS);
    VsPlanes *strengths = vs_planes_new(size, 1);

    for (gsize i = 0; i < COLORS * vs_planes_pixels(colors); i++)
        colors->values[i] = image->pixels[i];
    vs_planes_blur(colors, BLUR);
    for (gsize i = 0; i < vs_planes_pixels(colors); i++) {
        const float *at = colors->values + (COLORS * i);
        const float *right = at + ((i + 1) % size.width > 0 ? COLORS : 0);
        const float *below =
            at + (i + size.width < vs_planes_pixels(colors) ? (gsize)COLORS * size.width : 0);
        float squares = 0;

        for (int c = 0; c < COLORS; c++)
            squares += powf(right[c] - at[c], 2) + powf(below[c] - at[c], 2);
        strengths->values[i] = sqrtf(squares);
    }
    return strengths;
}

double vs_edge_correlation(const VsImage *first, const VsImage *second)
{
    const double flat = 1e-6; /* a variance that rounding alone gives */
    g_autoptr(VsPlanes) a = edge_strengths(first);
    g_autoptr(VsPlanes) b = edge_strengths(second);
    const double count = (double)vs_planes_pixels(a);
    double mean_a = 0, mean_b = 0, aa = 0, bb = 0, ab = 0;

    for (gsize i = 0; i < vs_planes_pixels(a); i++) {
        const double x = a->values[i], y = b->values[i];

        mean_a += x / count;
        mean_b += y / count;
        aa += x * x / count;
        bb += y * y / count;
        ab += x * y / count;
    }
    aa -= mean_a * mean_a;
    bb -= mean_b * mean_b;
    return aa > flat && bb > flat ? (ab - (mean_a * mean_b)) / sqrt(aa * bb) : 0;
}

static gboolean begin(VsViewer *viewer, const VsContender *contender)
{
    Edges *self = (Edges *)viewer;

    g_free(self->key);
    self->key = vs_result_key("edges", viewer->sample->digest,
                              vs_translations_identity(contender->translations), NULL);

    g_autoptr(GArray) stored = vs_result_recall(self->evaluation, self->key);

    if (!stored || stored->len != self->by_frame->len)
        return TRUE;
    memcpy(self->by_frame->data, stored->data, stored->len * sizeof(double));
    return FALSE;
}

static gboolean see(VsViewer *viewer, guint index, const VsImage *image, GError **error)
{
    const VsFrame *frame = viewer->sample->frames->pdata[index];
    const VsSize size = vs_distortion_size(frame->size);
    g_autoptr(VsImage) render = vs_frame_read_image(frame, error);
    g_autoptr(VsImage) before = render ? vs_image_resize(render, &frame->view, size, error) : NULL;
    g_autoptr(VsImage) after = before ? vs_image_resize(image, &frame->view, size, error) : NULL;

    if (after)
        g_array_index(((Edges *)viewer)->by_frame, double, index) =
            vs_edge_correlation(before, after);
    return after != NULL;
}

static gboolean end(VsViewer *viewer, guint column, gboolean seen, GError **error)
{
    const Edges *self = (Edges *)viewer;

    ((VsScoreRow *)self->table->rows->pdata[0])->cells[column] = vs_estimate_without_interval(
        vs_average((const double *)self->by_frame->data, self->by_frame->len));
    return !seen || vs_result_keep(self->evaluation, self->key, self->by_frame, error);
}

static void free_edges(VsViewer *viewer)
{
    Edges *self = (Edges *)viewer;

    g_array_unref(self->by_frame);
    g_free(self->key);
    g_free(self);
}

void vs_add_edge_viewer(VsEvaluation *evaluation, GPtrArray *viewers)
{
    const VsSample *inputs = vs_evaluation_inputs(evaluation);
    VsScoreTable *table = vs_report_add_table(evaluation->report, "edges", _("Do the edges stay?"));
    g_autofree char *frames = vs_sample_text(inputs);
    Edges *self = g_new(Edges, 1);

    *self = (Edges){.viewer = {inputs, begin, see, end, free_edges},
                    .evaluation = evaluation,
                    .table = table,
                    .by_frame = g_array_new(FALSE, TRUE, sizeof(double))};
    g_array_set_size(self->by_frame, inputs->frames->len);
    g_ptr_array_add(viewers, self);
    vs_evaluation_add_columns(evaluation, table);
    vs_score_table_add_row(table, "edge_correlation", NULL, _("Edge correlation"));
    table->frames = inputs->frames->len;
    table->videos = inputs->videos->len;
    table->protocol = g_strdup_printf(
        _("Edge correlation is that between the strength of edges in a frame and in its "
          "translation, as the mean over %s. It sees things move, but not change class."),
        frames);
}
