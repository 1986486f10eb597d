/* FID at four depths and KID: how far are the translations from real frames, as a network sees? */
#include "app/evaluate/results.h"
#include "app/evaluate/viewer.h"
#include "app/jobs/job-private.h"
#include "app/pretrained/pretrained.h"
#include "engine/metrics/distance.h"
#include "engine/metrics/feature-net.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum { KERNEL_ROW = VS_FEATURE_DEPTHS, ROWS };

typedef struct {
    const VsSample *sample;
    GPtrArray *vectors; /* VsPlanes, or NULL for a frame not yet seen */
} Features;

typedef struct {
    VsViewer viewer;
    VsEvaluation *evaluation;
    VsScoreTable *table;
    VsFeatureNet net;
    const char *weights; /* their name */
    char *identity;
    gboolean stand_in; /* they are not the published ones */
    VsObserving *observing;
    Features real, translated;

    /* The videos of each side are dealt into this many parts, for the jackknife. */
    guint parts;
    /* Without each part, and last with all. */
    double distances[ROWS][VS_JACKKNIFE_MAX_PARTS + 1];
    char *key;
} Realism;

static Features features_new(const VsSample *sample)
{
    Features features = {sample, g_ptr_array_new_with_free_func((GDestroyNotify)vs_planes_free)};

    g_ptr_array_set_size(features.vectors, (int)sample->frames->len);
    return features;
}

static gboolean observe(Realism *self, Features *features, guint index, const VsImage *image,
                        GError **error)
{
    const VsFrame *frame = features->sample->frames->pdata[index];
    g_autoptr(VsPlanes) input = vs_feature_input(&self->net, image, frame->view, error);

    g_clear_pointer(&features->vectors->pdata[index], vs_planes_free);
    if (input)
        features->vectors->pdata[index] = vs_observing_run_values(self->observing, input, error);
    return features->vectors->pdata[index] != NULL;
}

static gboolean see_real(guint index, gpointer data, GError **error)
{
    Realism *self = data;

    if (self->real.vectors->pdata[index])
        return TRUE;

    g_autoptr(VsImage) image = vs_frame_read_image(self->real.sample->frames->pdata[index], error);

    return image && observe(self, &self->real, index, image, error);
}

static gboolean see(VsViewer *viewer, guint index, const VsImage *image, GError **error)
{
    Realism *self = (Realism *)viewer;

    return observe(self, &self->translated, index, image, error);
}

static gboolean begin(VsViewer *viewer, const VsContender *contender)
{
    Realism *self = (Realism *)viewer;

    g_free(self->key);
    self->key =
        vs_result_key("realism", self->identity, self->real.sample->digest, viewer->sample->digest,
                      vs_translations_identity(contender->translations), NULL);

    g_autoptr(GArray) stored = vs_result_recall(self->evaluation, self->key);

    if (!stored || stored->len * sizeof(double) != sizeof self->distances)
        return TRUE;
    memcpy(self->distances, stored->data, sizeof self->distances);
    return FALSE;
}

/* The vectors from `offset` on of all frames but those of one part. */
static GPtrArray *vectors_without(const Realism *self, const Features *features, guint part,
                                  int offset)
{
    GPtrArray *vectors = g_ptr_array_new();

    for (guint i = 0; i < features->vectors->len; i++) {
        if (features->sample->video_of[i] % self->parts != part)
            g_ptr_array_add(vectors, ((VsPlanes *)features->vectors->pdata[i])->values + offset);
    }
    return vectors;
}

static gboolean compare(guint index, gpointer data, GError **error)
{
    Realism *self = data;
    const guint row = index % ROWS;
    const guint part = index / ROWS;
    const guint depth = MIN(row, VS_FEATURE_DEPTHS - 1);
    int offset = 0;

    for (guint i = 0; i < depth; i++)
        offset += self->net.widths[i];

    g_autoptr(GPtrArray) a = vectors_without(self, &self->translated, part, offset);
    g_autoptr(GPtrArray) b = vectors_without(self, &self->real, part, offset);

    self->distances[row][part] = NAN;
    return a->len < 2 || b->len < 2 ||
           (row == KERNEL_ROW ? vs_kernel_distance : vs_frechet_distance)(
               (VsVectors){(const float *const *)a->pdata, (int)a->len},
               (VsVectors){(const float *const *)b->pdata, (int)b->len}, self->net.widths[depth],
               &self->distances[row][part], error);
}

static gboolean compare_and_keep(Realism *self, GError **error)
{
    VsJob *job = self->evaluation->job;
    /* Each comparison holds a few large matrices. */
    const guint threads = MIN(g_get_num_processors(), ROWS);
    const VsJobItems looks = {_("Looking at the real frames"), self->real.vectors->len, threads,
                              see_real, self};
    const VsJobItems comparisons = {_("Comparing with the real frames"), ROWS * (self->parts + 1),
                                    threads, compare, self};
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));

    if (!vs_job_spread(job, &vs_alone, &looks, error) ||
        !vs_job_spread(job, &vs_alone, &comparisons, error))
        return FALSE;
    g_array_append_vals(numbers, self->distances, ROWS * G_N_ELEMENTS(self->distances[0]));
    return vs_result_keep(self->evaluation, self->key, numbers, error);
}

static gboolean end(VsViewer *viewer, guint column, gboolean seen, GError **error)
{
    Realism *self = (Realism *)viewer;

    if (seen && !compare_and_keep(self, error))
        return FALSE;
    for (guint row = 0; row < ROWS; row++) {
        const double *distances = self->distances[row];
        VsEstimate estimate = vs_jackknife(distances[self->parts], distances, self->parts);

        if (row != KERNEL_ROW && estimate.low < 0)
            estimate.low = 0;
        ((VsScoreRow *)self->table->rows->pdata[row])->cells[column] = estimate;
    }
    return TRUE;
}

static void free_realism(VsViewer *viewer)
{
    Realism *self = (Realism *)viewer;

    g_clear_pointer(&self->observing, vs_observing_free);
    g_ptr_array_unref(self->real.vectors);
    g_ptr_array_unref(self->translated.vectors);
    g_free(self->identity);
    g_free(self->key);
    g_free(self);
}

static gboolean load_net(Realism *self, const char *name, GError **error)
{
    g_autoptr(VsTensorSet) weights = vs_pretrained_load(self->evaluation->job, name, error);

    /* Published figures are in f32, and bf16 would move them. */
    if (weights && vs_feature_net_of(weights, &self->net, error))
        self->observing = vs_observing_new_at(
            self->evaluation->engine, "f32", self->net.observation, weights, self->net.size, error);
    if (!self->observing)
        return FALSE;
    self->weights = name;
    self->identity = vs_pretrained_identity(name);
    self->stand_in = vs_tensor_set_text(weights, VS_STAND_IN_KEY) != NULL;
    return TRUE;
}

static gboolean load_best_net(Realism *self, GError **error)
{
    static const char *const best_first[] = {"fid-inception", "resnet50", "resnet18"};
    VsJob *job = self->evaluation->job;

    if (self->evaluation->options.features)
        return load_net(self, self->evaluation->options.features, error);
    for (guint i = 0; i + 1 < G_N_ELEMENTS(best_first); i++) {
        g_autoptr(GError) cause = NULL;

        if (load_net(self, best_first[i], &cause))
            return TRUE;
        if (!vs_job_may_continue(job, error))
            return FALSE;
        vs_job_note(job, "%s", cause->message);
        vs_job_note(job, _("Realism is measured with %s instead."), best_first[i + 1]);
    }
    return load_net(self, best_first[G_N_ELEMENTS(best_first) - 1], error);
}

/* Only these figures may be called FID and KID, and only they compare with published ones. */
static gboolean is_standard(const Realism *self)
{
    return self->net.inception && !self->stand_in;
}

static char *net_title(const Realism *self)
{
    return self->stand_in ? g_strdup_printf(_("%s (stand-in)"), self->net.name)
                          : g_strdup(self->net.name);
}

static void add_rows(Realism *self)
{
    const VsFeatureNet *net = &self->net;
    g_autofree char *name = net_title(self);

    vs_evaluation_add_columns(self->evaluation, self->table);
    for (guint i = 0; i < ROWS; i++) {
        const int width = net->widths[MIN(i, VS_FEATURE_DEPTHS - 1)];
        const gboolean kernel = i == KERNEL_ROW;
        g_autofree char *key = NULL;
        g_autofree char *title = NULL;

        if (is_standard(self)) {
            key = g_strdup_printf("%s_%d", kernel ? "kid" : "fid", width);
            title = g_strdup_printf(_("%s, %d features"), kernel ? "KID" : "FID", width);
        } else {
            key = g_strdup_printf("%s_%s_%d", net->inception ? "inception" : self->weights,
                                  kernel ? "kernel" : "frechet", width);
            title = g_strdup_printf(kernel ? _("%s kernel distance, %d features")
                                           : _("%s Fréchet distance, %d features"),
                                    name, width);
        }

        VsScoreRow *row = vs_score_table_add_row(self->table, key, NULL, title);

        row->lower_is_better = TRUE;
        row->is_share = FALSE;
    }
}

static void explain(const Realism *self)
{
    g_autofree char *translated = vs_sample_text(self->translated.sample);
    g_autofree char *real = vs_sample_text(self->real.sample);
    g_autofree char *name = net_title(self);
    const gboolean few = MIN(self->translated.vectors->len, self->real.vectors->len) <
                         (guint)self->net.widths[VS_FEATURE_DEPTHS - 1];

    vs_score_table_explain(
        self->evaluation, self->table, self->translated.sample, self->parts,
        g_strdup_printf(
            _("%s Translations: %s. Real: %s, cropped to their field of view, without the scope’s "
              "border. The network is %s, at %dx%d.%s%s"),
            vs_evaluation_protocol(self->evaluation), translated, real, name, self->net.size.width,
            self->net.size.height,
            is_standard(self)
                ? ""
                : _(" These are not FID and KID, which need Inception’s standard weights, "
                    "and they do not compare with published figures."),
            few ? _(" With so few frames a Fréchet distance is too high, so compare it only at "
                    "equal counts; the kernel distance has no such bias.")
                : ""));
}

gboolean vs_add_realism_viewer(VsEvaluation *evaluation, GPtrArray *viewers, GError **error)
{
    if (!vs_evaluate_measures_realism(&evaluation->options))
        return TRUE;

    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "realism", _("Do they look real?"));
    const VsSample *renders = evaluation->renders;
    const VsSample *real = evaluation->real;

    if (real->failure)
        return vs_score_table_go_without(table, _("The real frames cannot all be read."),
                                         g_error_copy(real->failure), error);
    if (renders->frames->len < 2 || real->frames->len < 2) {
        table->missing = g_strdup_printf(
            _("This needs two renders and two real frames at least, and there are %u and %u."),
            renders->frames->len, real->frames->len);
        return TRUE;
    }

    Realism *self = g_new(Realism, 1);
    GError *cause = NULL;

    *self = (Realism){
        .viewer = {renders, begin, see, end, free_realism},
        .evaluation = evaluation,
        .table = table,
        .real = features_new(real),
        .translated = features_new(renders),
        .parts = MIN(MIN(renders->videos->len, real->videos->len), VS_JACKKNIFE_MAX_PARTS),
    };
    if (!load_best_net(self, &cause)) {
        free_realism(&self->viewer);
        return vs_score_table_go_without(
            table, _("This needs the weights of a pretrained network, which could not be had."),
            cause, error);
    }
    g_ptr_array_add(viewers, self);
    add_rows(self);
    explain(self);
    return TRUE;
}
