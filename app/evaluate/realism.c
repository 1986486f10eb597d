/* FID at four depths and KID: how far are the translations from the frames that they should
 * look like, as a network sees? */
#include "app/evaluate/marks.h"
#include "app/evaluate/results.h"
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
    Features target, translated;

    /* The videos of each side are dealt into this many parts, for the jackknife. */
    guint parts;
    /* Without each part, and last with all. */
    double distances[ROWS][VS_JACKKNIFE_MAX_PARTS + 1];
    char *key;
    guint column;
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

static gboolean see_target(guint index, gpointer data, GError **error)
{
    Realism *self = data;

    if (self->target.vectors->pdata[index])
        return TRUE;

    g_autoptr(VsImage) image =
        vs_frame_read_image(self->target.sample->frames->pdata[index], error);

    return image && observe(self, &self->target, index, image, error);
}

static gboolean see(VsViewer *viewer, guint index, const VsImage *image, GError **error)
{
    Realism *self = (Realism *)viewer;

    return observe(self, &self->translated, index, image, error);
}

/* Only the direction to-virtual has slices. */
static guint slice_count(const Realism *self)
{
    return self->evaluation->marks ? self->evaluation->marks->slices : 0;
}

static gboolean begin(VsViewer *viewer, const VsContender *contender)
{
    Realism *self = (Realism *)viewer;
    const VsCases *cases = self->evaluation->cases;
    const gsize of_slices = sizeof(double) * VS_SLICE_DISTANCES * slice_count(self);

    g_free(self->key);
    self->key = vs_result_key(
        "realism", self->identity, self->target.sample->digest, viewer->sample->digest,
        vs_translations_identity(contender->translations), cases ? cases->digest : NULL, NULL);
    g_ptr_array_find(self->evaluation->contenders, contender, &self->column);

    g_autoptr(GArray) stored = vs_result_recall(self->evaluation, self->key);

    if (!stored || stored->len * sizeof(double) != sizeof self->distances + of_slices)
        return TRUE;
    memcpy(self->distances, stored->data, sizeof self->distances);
    if (of_slices > 0)
        memcpy(vs_slice_distances(self->evaluation->marks, self->column, 0),
               stored->data + sizeof self->distances, of_slices);
    return FALSE;
}

/* `a` and `b` hold VsPlanes. */
static gboolean measure(const Realism *self, guint row, GPtrArray *a, GPtrArray *b,
                        double *distance, GError **error)
{
    const guint depth = MIN(row, VS_FEATURE_DEPTHS - 1);
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    int offset = 0;

    *distance = NAN;
    if (a->len < 2 || b->len < 2)
        return TRUE;
    for (guint i = 0; i < depth; i++)
        offset += self->net.widths[i];
    for (guint i = 0; i < a->len + b->len; i++)
        g_ptr_array_add(
            both, ((VsPlanes *)(i < a->len ? a->pdata[i] : b->pdata[i - a->len]))->values + offset);

    const float *const *vectors = (const float *const *)both->pdata;

    return (row == KERNEL_ROW ? vs_kernel_distance : vs_frechet_distance)(
        (VsVectors){vectors, (int)a->len}, (VsVectors){vectors + a->len, (int)b->len},
        self->net.widths[depth], distance, error);
}

/* The vectors of all frames but those of one part. */
static GPtrArray *vectors_without(const Realism *self, const Features *features, guint part)
{
    GPtrArray *vectors = g_ptr_array_new();

    for (guint i = 0; i < features->vectors->len; i++) {
        if (features->sample->video_of[i] % self->parts != part)
            g_ptr_array_add(vectors, features->vectors->pdata[i]);
    }
    return vectors;
}

static gboolean compare(guint index, gpointer data, GError **error)
{
    Realism *self = data;
    const guint row = index % ROWS;
    const guint part = index / ROWS;
    g_autoptr(GPtrArray) a = vectors_without(self, &self->translated, part);
    g_autoptr(GPtrArray) b = vectors_without(self, &self->target, part);

    return measure(self, row, a, b, &self->distances[row][part], error);
}

/* A slice is held to the virtual frames of its own anatomies, if there are any. */
static gboolean compare_slice(guint index, gpointer data, GError **error)
{
    const Realism *self = data;
    const VsCases *cases = self->evaluation->cases;
    const VsSlice *slice = cases->slices->pdata[index];
    double *distances = vs_slice_distances(self->evaluation->marks, self->column, index);
    g_autoptr(GHashTable) anatomies = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) a = g_ptr_array_new();
    g_autoptr(GPtrArray) own = g_ptr_array_new();

    for (guint i = 0; i < cases->count; i++) {
        if (slice->holds[i]) {
            g_ptr_array_add(a, self->translated.vectors->pdata[i]);
            g_hash_table_add(anatomies, (gpointer)cases->list[i].anatomy);
        }
    }
    for (guint i = 0; i < self->target.vectors->len; i++) {
        const VsFrame *frame = self->target.sample->frames->pdata[i];

        if (g_hash_table_contains(anatomies, vs_anatomy_of_frame(cases->anatomies, frame)))
            g_ptr_array_add(own, self->target.vectors->pdata[i]);
    }

    GPtrArray *b = own->len >= 2 ? own : self->target.vectors;

    return measure(self, KERNEL_ROW - 1, a, b, &distances[0], error) &&
           measure(self, KERNEL_ROW, a, b, &distances[1], error);
}

static gboolean compare_and_keep(Realism *self, GError **error)
{
    VsJob *job = self->evaluation->job;
    /* Each comparison holds a few large matrices. */
    const guint threads = MIN(g_get_num_processors(), ROWS);
    const VsJobItems looks = {_("Looking at the frames to compare with"), self->target.vectors->len,
                              threads, see_target, self};
    const VsJobItems comparisons = {_("Comparing the features"), ROWS * (self->parts + 1), threads,
                                    compare, self};
    const VsJobItems slices = {comparisons.activity, slice_count(self), threads, compare_slice,
                               self};
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));

    if (!vs_job_spread(job, &vs_alone, &looks, error) ||
        !vs_job_spread(job, &vs_alone, &comparisons, error) ||
        !vs_job_spread(job, &vs_alone, &slices, error))
        return FALSE;
    g_array_append_vals(numbers, self->distances, ROWS * G_N_ELEMENTS(self->distances[0]));
    if (slices.count > 0)
        g_array_append_vals(numbers, vs_slice_distances(self->evaluation->marks, self->column, 0),
                            slices.count * VS_SLICE_DISTANCES);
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
    g_ptr_array_unref(self->target.vectors);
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
    g_autofree char *target = vs_sample_text(self->target.sample);
    g_autofree char *name = net_title(self);
    const gboolean few = MIN(self->translated.vectors->len, self->target.vectors->len) <
                         (guint)self->net.widths[VS_FEATURE_DEPTHS - 1];

    vs_score_table_explain(
        self->evaluation, self->table, self->translated.sample, self->parts,
        g_strdup_printf(
            self->evaluation->report->to_virtual ? _("%s Translations: %s, cropped to their field "
                                                     "of view. Virtual: %s. The network is "
                                                     "%s, at %dx%d.%s%s")
                                                 : _("%s Translations: %s. Real: %s, cropped to "
                                                     "their field of view, without the scope’s "
                                                     "border. The network is %s, at %dx%d.%s%s"),
            vs_evaluation_protocol(self->evaluation), translated, target, name,
            self->net.size.width, self->net.size.height,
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

    const gboolean to_virtual = evaluation->report->to_virtual;
    VsScoreTable *table =
        vs_report_add_table(evaluation->report, "realism",
                            to_virtual ? _("Do they look virtual?") : _("Do they look real?"));
    const VsSample *inputs = vs_evaluation_inputs(evaluation);
    const VsSample *targets = vs_evaluation_targets(evaluation);

    if (targets->failure)
        return vs_score_table_go_without(table,
                                         to_virtual ? _("The virtual frames cannot all be read.")
                                                    : _("The real frames cannot all be read."),
                                         g_error_copy(targets->failure), error);
    if (inputs->frames->len < 2 || targets->frames->len < 2) {
        table->missing = g_strdup_printf(
            _("This needs two renders and two real frames at least, and there are %u and %u."),
            evaluation->renders->frames->len, evaluation->real->frames->len);
        return TRUE;
    }

    Realism *self = g_new(Realism, 1);
    GError *cause = NULL;

    *self = (Realism){
        .viewer = {inputs, begin, see, end, free_realism},
        .evaluation = evaluation,
        .table = table,
        .target = features_new(targets),
        .translated = features_new(inputs),
        .parts = MIN(MIN(inputs->videos->len, targets->videos->len), VS_JACKKNIFE_MAX_PARTS),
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
