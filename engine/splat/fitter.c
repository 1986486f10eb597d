#include "engine/splat/fitter.h"

#include "engine/base/error.h"
#include "engine/splat/densify.h"
#include "engine/splat/losses.h"
#include "engine/splat/rates.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define RESET_OPACITY 0.01F

enum { DENSIFY_EVERY = 100, DENSIFY_FROM = 500, RESET_EVERY = 3000, DEGREES_OF_RUN = 30 };

struct VsFitter {
    VsStage *stage;
    GPtrArray *frames;
    VsFitPlan plan;
    float extent;
    int step;
    int first_degree;
    const VsPosedFrame *frame; /* of this step */
    gint32 *order;             /* of the frames in this round */
    GArray *strains;
};

static gboolean build(const VsSplatting *drawn, G_GNUC_UNUSED gpointer data,
                      G_GNUC_UNUSED GError **error)
{
    VsValue *frame = vs_affine(vs_stage_picture(drawn, "frame"), 0.5F, 0.5F);
    VsValue *gradient = vs_stage_lower(drawn, vs_fitting_loss(drawn->picture, frame),
                                       VS_GAUSSIAN_POSITION, VS_GAUSSIAN_ROTATION);

    vs_graph_output(frame->graph, "strain",
                    vs_view(gradient, 0, (VsShape){2, 1, 1, gradient->shape.c}));
    return TRUE;
}

static float haste(const VsFitter *fitter, float most)
{
    return vs_haste(fitter->step, fitter->plan.steps, VS_PAPER_FIT_STEPS, most);
}

static void feed(VsProgram *program, gpointer data)
{
    const VsFitter *fitter = data;
    const float done = (float)fitter->step / (float)fitter->plan.steps;
    float *rates = vs_stage_rates(program);

    rates[VS_GAUSSIAN_POSITION] = 1.6e-4F * fitter->extent * powf(0.01F, done);
    rates[VS_GAUSSIAN_COLOR] = VS_COLOR_RATE * haste(fitter, 2.0F);
    /* They have the farthest to go, since they must follow the light. */
    rates[VS_GAUSSIAN_HARMONICS] = VS_HARMONICS_RATE * haste(fitter, 15.0F);
    rates[VS_GAUSSIAN_OPACITY] = 0.05F;
    rates[VS_GAUSSIAN_SCALE] = 5e-3F;
    rates[VS_GAUSSIAN_ROTATION] = 1e-3F * haste(fitter, 2.0F);
    vs_stage_feed_picture(program, "frame", fitter->frame->image);
}

static float distance(const float a[3], const float b[3])
{
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* The paper measures a scene by its cameras, which stand around it. An endoscope's stand inside,
 * and may hardly move, so the Gaussians' mean distance counts too. */
static float extent_of(const GPtrArray *frames, const GArray *gaussians)
{
    float centre[3] = {0.0F, 0.0F, 0.0F};
    float of_cameras = 0.0F;
    double of_gaussians = 0.0;

    for (guint i = 0; i < 3 * frames->len; i++)
        centre[i % 3] += ((VsPosedFrame *)frames->pdata[i / 3])->view.eye[i % 3] / frames->len;
    for (guint i = 0; i < frames->len; i++)
        of_cameras =
            fmaxf(of_cameras, distance(((VsPosedFrame *)frames->pdata[i])->view.eye, centre));
    for (guint i = 0; i < gaussians->len; i++)
        of_gaussians += distance(g_array_index(gaussians, VsGaussian, i).position, centre);
    return 1.1F * fmaxf(of_cameras, (float)(of_gaussians / gaussians->len));
}

static gboolean has_harmonics(const GArray *gaussians)
{
    for (guint i = 0; i < gaussians->len; i++) {
        if (g_array_index(gaussians, VsGaussian, i).harmonics[0] != 0.0F)
            return TRUE;
    }
    return FALSE;
}

static void forget_strains(VsFitter *fitter, guint count)
{
    g_array_set_size(g_array_set_size(fitter->strains, 0), count);
}

VsFitter *vs_fitter_new(VsBackend *backend, const GArray *start, GPtrArray *frames, VsFitPlan plan,
                        GError **error)
{
    const VsImage *image = ((const VsPosedFrame *)frames->pdata[0])->image;
    VsFitter *fitter = g_new(VsFitter, 1);

    *fitter = (VsFitter){
        .frames = g_ptr_array_ref(frames),
        .plan = plan,
        .extent = extent_of(frames, start),
        .first_degree = has_harmonics(start) ? VS_SPLAT_DEGREE : 0,
        .order = g_new(gint32, frames->len),
        .strains = g_array_new(FALSE, TRUE, sizeof(VsStrain)),
    };
    forget_strains(fitter, start->len);
    fitter->stage = vs_stage_new(backend, start, (VsSize){image->width, image->height},
                                 (VsStageScript){build, feed, fitter}, error);
    if (!fitter->stage)
        g_clear_pointer(&fitter, vs_fitter_free);
    return fitter;
}

void vs_fitter_free(VsFitter *fitter)
{
    g_clear_pointer(&fitter->stage, vs_stage_free);
    g_ptr_array_unref(fitter->frames);
    g_array_unref(fitter->strains);
    g_free(fitter->order);
    g_free(fitter);
}

static void note_strains(VsFitter *fitter, const VsProgram *program)
{
    const float *across = vs_program_output(program, "strain");
    const float *down = across + vs_stage_capacity(fitter->stage);

    for (guint i = 0; i < fitter->strains->len; i++) {
        VsStrain *strain = &g_array_index(fitter->strains, VsStrain, i);
        const float x = 0.5F * (float)fitter->frame->image->width * across[i];
        const float y = 0.5F * (float)fitter->frame->image->height * down[i];

        strain->sum += sqrtf((x * x) + (y * y));
        strain->sightings += x != 0.0F || y != 0.0F;
    }
}

static gboolean densify(VsFitter *fitter, GError **error)
{
    g_autoptr(GArray) before = vs_stage_gaussians(fitter->stage, error);

    if (!before)
        return FALSE;

    const VsDensifyRules rules = {fitter->extent, fitter->plan.most_gaussians,
                                  fitter->step > RESET_EVERY};
    const gboolean resets = fitter->step % RESET_EVERY == 0;
    VsRandom random = vs_random_stream(fitter->plan.seed, (guint64)fitter->step, "splat split");
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) after =
        vs_densify(before, (const VsStrain *)fitter->strains->data, rules, &random, origins);

    if (after->len == 0)
        return vs_fail(error, VS_ERROR_DIVERGED,
                       _("All Gaussians have faded. The frames may be black, or not fit their "
                         "poses"));
    /* Those that are needed regain their opacity, and the others are pruned. */
    for (guint i = 0; resets && i < after->len; i++) {
        float *opacity = &g_array_index(after, VsGaussian, i).opacity;

        *opacity = fminf(*opacity, vs_opacity_logit(RESET_OPACITY));
    }
    forget_strains(fitter, after->len);
    return vs_stage_replace(fitter->stage, after, origins, resets ? 1U << VS_GAUSSIAN_OPACITY : 0,
                            error);
}

/* Each round shows every frame once. */
static const VsPosedFrame *next_frame(VsFitter *fitter)
{
    const guint count = fitter->frames->len;
    VsRandom random = vs_random_stream(fitter->plan.seed, (guint64)fitter->step, "splat frames");

    if (fitter->step % count == 0)
        vs_random_distinct(&random, count, count, fitter->order);
    return fitter->frames->pdata[fitter->order[fitter->step % count]];
}

gboolean vs_fitter_step(VsFitter *fitter, float *loss, GError **error)
{
    const int steps = fitter->plan.steps;
    const int degree = (int)((gint64)DEGREES_OF_RUN * fitter->step / steps);

    fitter->frame = next_frame(fitter);

    VsSplatView view = fitter->frame->view;

    view.degree = CLAMP(degree, fitter->first_degree, VS_SPLAT_DEGREE);

    const VsProgram *program = vs_stage_run(fitter->stage, view, error);

    if (!program || !vs_stage_loss(program, loss, error))
        return FALSE;
    if (++fitter->step >= steps / 2)
        return TRUE;
    note_strains(fitter, program);
    return fitter->step % DENSIFY_EVERY != 0 || fitter->step <= MIN(DENSIFY_FROM, steps / 20) ||
           densify(fitter, error);
}

GArray *vs_fitter_gaussians(VsFitter *fitter, GError **error)
{
    return vs_stage_gaussians(fitter->stage, error);
}
