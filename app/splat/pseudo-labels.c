#include "app/splat/pseudo-labels.h"

#include "app/jobs/even-sample.h"
#include "app/jobs/job-private.h"
#include "app/pretrained/pretrained.h"
#include "app/project/digest.h"
#include "app/project/staging.h"
#include "app/queue/locks.h"
#include "app/splat/stretches.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

#define FORMAT "verisim-pseudo-labels"
#define PAPER_FEATURES "vgg19"
#define OTHER_FEATURES "resnet18"

/* Raise it when the same request would give other pictures. */
enum { RECIPE = 2 };
enum { MOST_REAL_FRAMES = 500, KEY_LENGTH = 32 };

typedef struct {
    VsSplatOptions options;
    const char *from;
    GPtrArray *stretches;
    GPtrArray *real;
    GChecksum *inputs;
} Plan;

static void clear_plan(Plan *plan)
{
    g_clear_pointer(&plan->stretches, g_ptr_array_unref);
    g_clear_pointer(&plan->real, g_ptr_array_unref);
    g_clear_pointer(&plan->inputs, g_checksum_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static gboolean add_file(GChecksum *checksum, const char *path, GError **error)
{
    g_autofree char *digest = path ? vs_file_digest(path, error) : g_strdup("");

    if (digest)
        vs_checksum_add(checksum, "%s", digest);
    return digest != NULL;
}

static gboolean add_pixels(GChecksum *checksum, const VsFrame *frame, GError **error)
{
    vs_checksum_add(checksum, "%" G_GUINT64_FORMAT, frame->fingerprint);
    return add_file(checksum, frame->fingerprint ? NULL : frame->image_path, error);
}

static gboolean add_virtual(GChecksum *checksum, const VsFrame *frame, GError **error)
{
    vs_checksum_add(checksum, "%s %s", frame->name, frame->dataset->camera);
    g_checksum_update(checksum, (const guchar *)frame->pose, VS_POSE_NUMBERS * sizeof(double));
    g_checksum_update(checksum, (const guchar *)&frame->dataset->depth_unit_mm, sizeof(double));
    return add_pixels(checksum, frame, error) && add_file(checksum, frame->depth_path, error);
}

static gboolean add_inputs(VsJob *job, const Plan *plan, GError **error)
{
    gboolean added = TRUE;

    for (guint i = 0; added && i < plan->stretches->len; i++) {
        const GPtrArray *stretch = plan->stretches->pdata[i];
        g_autofree char *start = plan->from ? vs_stretch_start_path(plan->from, i + 1) : NULL;

        added = vs_job_may_continue(job, error) && add_file(plan->inputs, start, error);
        for (guint k = 0; added && k < stretch->len; k++)
            added = add_virtual(plan->inputs, stretch->pdata[k], error);
    }
    for (guint i = 0; added && i < plan->real->len; i++) {
        const VsFrame *frame = plan->real->pdata[i];
        const VsBox view = frame->view;

        vs_checksum_add(plan->inputs, "%d %d %d %d", view.x, view.y, view.width, view.height);
        added = add_pixels(plan->inputs, frame, error);
    }
    return added;
}

static gboolean make_plan(VsJob *job, const VsSplatRequest *request, Plan *plan, GError **error)
{
    const VsSplatOptions *options = &request->options;
    g_autoptr(GPtrArray) real = vs_usable_frames(request->real_frames);

    *plan = (Plan){
        .options = *options,
        .from = request->from,
        .real = vs_even_sample(real, (guint)MIN(options->style_steps, MOST_REAL_FRAMES)),
        .inputs = g_checksum_new(G_CHECKSUM_SHA256),
    };
    if (!vs_splat_options_check(options, error) ||
        !(plan->stretches = vs_find_stretches(request->virtual_frames, options, error)))
        return FALSE;
    if (options->style_steps == 0)
        plan->options.features = NULL;
    else if (real->len == 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("There is no real frame to take the look from: all are blank, left out or "
                         "kept for testing"));
    return add_inputs(job, plan, error);
}

static gboolean lacks_features(const Plan *plan)
{
    return !plan->options.features && plan->options.style_steps > 0;
}

static gboolean choose_features(VsJob *job, Plan *plan, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (!lacks_features(plan))
        return TRUE;
    if (!vs_pretrained_is_here(PAPER_FEATURES))
        g_free(vs_pretrained_fetch(job, vs_pretrained_find(PAPER_FEATURES, NULL), &cause));
    if (!vs_job_may_continue(job, error))
        return FALSE;
    if (cause)
        vs_job_note(job, _("ResNet-18 measures the style, in place of the paper’s VGG-19. %s."),
                    cause->message);
    plan->options.features = cause ? OTHER_FEATURES : PAPER_FEATURES;
    return TRUE;
}

static void describe_options(JsonObject *object, const VsSplatOptions *options)
{
    g_autofree char *size = g_strdup_printf("%dx%d", options->size.width, options->size.height);
    g_autofree char *weights = options->features ? vs_pretrained_identity(options->features) : NULL;

    json_object_set_string_member(object, "size", size);
    json_object_set_int_member(object, "steps", options->fit_steps);
    json_object_set_int_member(object, "style_steps", options->style_steps);
    json_object_set_int_member(object, "most_gaussians", options->most_gaussians);
    json_object_set_int_member(object, "stretch_mm", options->stretch_mm);
    json_object_set_int_member(object, "seed", (gint64)options->seed);
    json_object_set_string_member(object, "features", options->features);
    json_object_set_string_member(object, "feature_weights", weights);
}

static char *key_of(const Plan *plan)
{
    g_autoptr(GChecksum) checksum = g_checksum_copy(plan->inputs);
    g_autoptr(JsonObject) options = json_object_new();

    describe_options(options, &plan->options);

    g_autofree char *text = vs_json_print(options);

    vs_checksum_add(checksum, "%d %s", RECIPE, text);
    return g_strndup(g_checksum_get_string(checksum), KEY_LENGTH);
}

static JsonObject *begin_record(const Plan *plan, const VsBackendInfo *backend)
{
    JsonObject *record = vs_document_new(FORMAT);
    g_autofree char *key = key_of(plan);

    json_object_set_string_member(record, "key", key);
    json_object_set_string_member(record, "preset", plan->options.preset);
    describe_options(record, &plan->options);
    json_object_set_string_member(record, "device", backend->device);
    json_object_set_string_member(record, "precision", backend->precision);
    json_object_set_int_member(record, "real_frames", plan->real->len);
    return record;
}

static gboolean make_models(const VsSplatWork *work, const GPtrArray *stretches, JsonObject *record,
                            GError **error)
{
    JsonArray *entries = vs_json_add_array(record, "stretches");
    double psnr = 0.0;
    guint images = 0;

    for (guint i = 0; i < stretches->len; i++) {
        const GPtrArray *stretch = stretches->pdata[i];
        JsonObject *entry = vs_json_add_element(entries);

        if (stretches->len > 1)
            vs_job_note(work->job, _("Stretch %1$u of %2$u."), i + 1, stretches->len);
        if (!vs_stretch_model_make(work, stretch, i + 1, entry, error))
            return FALSE;
        psnr += json_object_get_double_member(entry, "psnr") / stretches->len;
        images += stretch->len;
    }
    json_object_set_int_member(record, "images", images);
    json_object_set_double_member(record, "psnr", psnr);
    return TRUE;
}

static gboolean make_subfolder(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return vs_file_make_folder(path, error);
}

static JsonObject *fill(VsJob *job, VsEngine *engine, const Plan *plan, VsStaging *staging,
                        GError **error)
{
    const char *folder = vs_staging_folder(staging);
    const char *features = plan->options.features;
    const VsBackendInfo *backend = vs_engine_info(engine, NULL, error);
    g_autoptr(VsTensorSet) weights =
        backend && features ? vs_pretrained_load(job, features, error) : NULL;

    if (!backend || (features && !weights))
        return NULL;

    const VsSplatWork work = {job, engine, plan->options, weights, plan->real, plan->from, folder};
    g_autoptr(JsonObject) record = begin_record(plan, backend);
    const gboolean filled = make_subfolder(folder, VS_SPLAT_IMAGES, error) &&
                            make_subfolder(folder, VS_SPLAT_MODELS, error) &&
                            make_models(&work, plan->stretches, record, error) &&
                            vs_document_write(record, folder, VS_SPLAT_RECORD, error) &&
                            vs_staging_publish(staging, VS_SPLAT_RECORD, error);

    return filled ? g_steal_pointer(&record) : NULL;
}

JsonObject *vs_pseudo_labels_make(VsJob *job, VsEngine *engine, const VsSplatRequest *request,
                                  const char *folder, GError **error)
{
    g_auto(Plan) plan = {0};
    g_autoptr(VsStaging) staging =
        make_plan(job, request, &plan, error) ? vs_staging_new(folder, error) : NULL;

    return staging && choose_features(job, &plan, error) ? fill(job, engine, &plan, staging, error)
                                                         : NULL;
}

static char *folder_for(const Plan *plan, const char *store)
{
    g_autofree char *key = key_of(plan);

    return g_build_filename(store, key, NULL);
}

/* Someone may have tidied a part of it away. */
static gboolean is_whole(const char *folder)
{
    g_autoptr(JsonObject) record = vs_document_read(folder, VS_SPLAT_RECORD, NULL);
    g_autofree char *images = g_build_filename(folder, VS_SPLAT_IMAGES, NULL);
    g_auto(GStrv) names = vs_folder_names(images);

    return record && names && vs_json_count(record, "images") == g_strv_length(names);
}

/* Weights that are not on this machine are not fetched while something is kept that needs none. */
static void prefer_kept_features(Plan *plan, const char *store)
{
    static const char *const best_first[] = {PAPER_FEATURES, OTHER_FEATURES};

    for (gsize i = 0; lacks_features(plan) && i < G_N_ELEMENTS(best_first); i++) {
        plan->options.features = best_first[i];

        g_autofree char *folder = folder_for(plan, store);

        if (!is_whole(folder) && (i > 0 || !vs_pretrained_is_here(PAPER_FEATURES)))
            plan->options.features = NULL;
    }
}

char *vs_pseudo_labels_keep(VsJob *job, VsEngine *engine, const VsSplatRequest *request,
                            const char *store, GError **error)
{
    g_auto(Plan) plan = {0};

    /* Runs that start together wait for the first, and then find what it has made. */
    g_autofd int lock = make_plan(job, request, &plan, error)
                            ? vs_lock_in(store, 0, vs_job_cancellable(job), error)
                            : -1;

    if (lock < 0)
        return NULL;
    prefer_kept_features(&plan, store);
    if (!choose_features(job, &plan, error))
        return NULL;

    g_autofree char *folder = folder_for(&plan, store);

    if (is_whole(folder)) {
        vs_job_note(job, _("Using the pseudo-labels kept in %s."), vs_file_label(folder));
        return g_steal_pointer(&folder);
    }

    g_autoptr(VsStaging) staging =
        vs_file_remove(folder, error) ? vs_staging_new(folder, error) : NULL;
    g_autoptr(JsonObject) record = staging ? fill(job, engine, &plan, staging, error) : NULL;

    return record ? g_steal_pointer(&folder) : NULL;
}
