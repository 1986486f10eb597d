#include "app/splat/stretch-model.h"

#include "app/datasets/dataset.h"
#include "app/jobs/job-private.h"
#include "app/splat/learn.h"
#include "app/splat/views.h"
#include "engine/media/image-file.h"
#include "engine/splat/ply.h"
#include "engine/splat/seed.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define POOR_PSNR 25.0

enum { HOLD_OUT_EVERY = 8 };

typedef struct {
    const VsSplatWork *work;
    const GPtrArray *stretch;
    guint number;
    JsonObject *entry;
    GPtrArray *frames; /* VsPosedFrame */
} Model;

static char *model_name(guint number, const char *stage)
{
    return g_strdup_printf(VS_SPLAT_MODELS "/%03u-%s.ply", number, stage);
}

char *vs_stretch_start_path(const char *from, guint number)
{
    g_autofree char *name = model_name(number, "fitted");

    return g_file_test(from, G_FILE_TEST_IS_DIR) ? g_build_filename(from, name, NULL)
                                                 : g_strdup(from);
}

static gboolean is_held_out(const Model *model, guint index)
{
    return index % HOLD_OUT_EVERY == MIN(HOLD_OUT_EVERY, model->frames->len) / 2;
}

static GArray *first_gaussians(const Model *model, const GPtrArray *learned, GError **error)
{
    const VsSplatWork *work = model->work;
    g_autofree char *path = work->from ? vs_stretch_start_path(work->from, model->number) : NULL;
    gboolean has_depth = FALSE;

    for (guint i = 0; i < learned->len; i++)
        has_depth |= ((const VsPosedFrame *)learned->pdata[i])->depth != NULL;
    json_object_set_string_member(model->entry, "start", has_depth ? "depth" : "scatter");
    if (path) {
        json_object_set_string_member(model->entry, "start", "file");
        return vs_ply_read(path, error);
    }
    if (!has_depth)
        vs_job_note(work->job,
                    _("Stretch %u has no depth in a known unit, so its Gaussians start scattered."),
                    model->number);
    /* The rest of the room is for densification. */
    return vs_seed_gaussians(learned, (work->options.most_gaussians + 1) / 2, work->options.seed);
}

static GArray *fit(const Model *model, GError **error)
{
    const VsSplatOptions *options = &model->work->options;
    const VsFitPlan plan = {options->fit_steps, options->most_gaussians, options->seed};
    g_autoptr(GPtrArray) learned = g_ptr_array_new_with_free_func(g_free);

    /* Copies, since only `frames` keeps the pictures alive. */
    for (guint i = 0; i < model->frames->len; i++) {
        if (!is_held_out(model, i))
            g_ptr_array_add(learned, g_memdup2(model->frames->pdata[i], sizeof(VsPosedFrame)));
    }

    g_autoptr(GArray) start = first_gaussians(model, learned, error);

    return start ? vs_splat_fit(model->work->job, model->work->engine, start, learned, plan, error)
                 : NULL;
}

static double psnr_of(const VsImage *a, const VsImage *b)
{
    const int count = 3 * a->width * a->height;
    double sum = 0.0;

    for (int i = 0; i < count; i++)
        sum += pow(a->pixels[i] - b->pixels[i], 2);
    return 10.0 * log10(255.0 * 255.0 * count / MAX(sum, 1.0));
}

static gboolean judge(const Model *model, const GArray *fitted, GError **error)
{
    const VsSplatWork *work = model->work;
    g_autoptr(GPtrArray) renders =
        vs_splat_render(work->job, work->engine, fitted, model->frames, error);
    JsonArray *list = vs_json_add_array(model->entry, "frames");
    double sums[2] = {0.0, 0.0}, counts[2] = {0.0, 0.0};

    if (!renders)
        return FALSE;
    for (guint i = 0; i < renders->len; i++) {
        const VsPosedFrame *frame = model->frames->pdata[i];
        const double psnr = psnr_of(renders->pdata[i], frame->image);
        const gboolean held_out = is_held_out(model, i);
        JsonObject *item = vs_json_add_element(list);

        json_object_set_string_member(item, "name", ((VsFrame *)model->stretch->pdata[i])->name);
        json_object_set_boolean_member(item, "held_out", held_out);
        json_object_set_double_member(item, "psnr", psnr);
        sums[held_out] += psnr;
        counts[held_out]++;
    }

    const double unseen = sums[TRUE] / counts[TRUE];

    json_object_set_int_member(model->entry, "gaussians", fitted->len);
    json_object_set_double_member(model->entry, "psnr", unseen);
    json_object_set_double_member(model->entry, "psnr_learned", sums[FALSE] / counts[FALSE]);
    if (unseen < POOR_PSNR)
        vs_job_note(work->job,
                    _("Stretch %1$u reaches only %2$.1f dB. It may need more steps or frames, or "
                      "the poses may not be camera to world in mm, or the calibration is another "
                      "scope’s."),
                    model->number, unseen);
    return TRUE;
}

static GArray *restyle(const Model *model, const GArray *fitted, VsSize size, GError **error)
{
    const VsSplatWork *work = model->work;
    const VsStylePlan plan = {work->options.features, work->weights, work->options.style_steps,
                              work->options.seed};
    g_autoptr(GPtrArray) real = vs_read_style_frames(work->job, work->real, size, error);

    return real
               ? vs_splat_restyle(work->job, work->engine, fitted, model->frames, real, plan, error)
               : NULL;
}

static gboolean write_model(const Model *model, const GArray *gaussians, const char *stage,
                            GError **error)
{
    g_autofree char *file = model_name(model->number, stage);
    g_autofree char *path = g_build_filename(model->work->folder, file, NULL);

    json_object_set_string_member(model->entry, stage, file);
    return vs_ply_write(gaussians, path, error);
}

static gboolean write_renders(const Model *model, const GArray *restyled, GError **error)
{
    const VsSplatWork *work = model->work;
    g_autoptr(GPtrArray) renders =
        vs_splat_render(work->job, work->engine, restyled, model->frames, error);
    gboolean written = renders != NULL;

    for (guint i = 0; written && i < renders->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/" VS_SPLAT_IMAGES "/%s.png", work->folder,
                                                ((VsFrame *)model->stretch->pdata[i])->name);

        written = vs_image_write_synthetic(renders->pdata[i], NULL, path, error);
    }
    return written;
}

static void describe_camera(JsonObject *camera, const VsLens *pinhole)
{
    json_object_set_int_member(camera, "width", pinhole->size.width);
    json_object_set_int_member(camera, "height", pinhole->size.height);
    json_object_set_double_member(camera, "fx", pinhole->fx);
    json_object_set_double_member(camera, "fy", pinhole->fy);
    json_object_set_double_member(camera, "cx", pinhole->cx);
    json_object_set_double_member(camera, "cy", pinhole->cy);
}

gboolean vs_stretch_model_make(const VsSplatWork *work, const GPtrArray *stretch, guint number,
                               JsonObject *entry, GError **error)
{
    VsLens pinhole;
    g_autoptr(GPtrArray) frames =
        vs_read_posed_frames(work->job, stretch, work->options.size, &pinhole, error);
    const Model model = {work, stretch, number, entry, frames};
    g_autoptr(GArray) fitted = frames ? fit(&model, error) : NULL;

    if (!fitted || !judge(&model, fitted, error) || !write_model(&model, fitted, "fitted", error))
        return FALSE;
    describe_camera(vs_json_add_object(entry, "camera"), &pinhole);

    g_autoptr(GArray) restyled = restyle(&model, fitted, pinhole.size, error);

    return restyled && write_model(&model, restyled, "restyled", error) &&
           write_renders(&model, restyled, error);
}
