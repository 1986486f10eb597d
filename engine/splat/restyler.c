#include "engine/splat/restyler.h"

#include "engine/base/random.h"
#include "engine/nets/resnet.h"
#include "engine/nets/vgg.h"
#include "engine/splat/losses.h"
#include "engine/splat/rates.h"

#define BLOCK "pretrained"
#define STYLE_WEIGHT 10.0F
#define PATTERN_WEIGHT 10.0F

struct VsRestyler {
    VsStage *stage;
    GPtrArray *frames, *real;
    VsStylePlan plan;
    int step;
    const VsImage *content, *style; /* of this step */
};

/* Maps with strides of 1, 2, 4 and 8. All give the style. */
enum { TAPS = 4 };

typedef struct {
    VsValue *maps[TAPS];
} Features;

static gboolean has_vgg(const VsRestyler *restyler)
{
    return g_str_equal(restyler->plan.network, "vgg19");
}

static Features features_of(const VsRestyler *restyler, VsValue *picture)
{
    const VsResNet resnet = {.net = {BLOCK, FALSE, VS_NORM_EPSILON}, .depth = 18};
    Features features;

    picture = vs_cast(picture, picture->graph->store->backend->activations);
    if (has_vgg(restyler)) {
        vs_vgg19_block_starts(BLOCK, picture, features.maps);
        return features;
    }
    /* A ResNet halves the picture at once, so the colours themselves stand for the finest map. */
    features.maps[0] = vs_imagenet_colors(picture);
    features.maps[1] = vs_resnet_stem(&resnet, picture);
    vs_resnet_after_stem(&resnet, features.maps[1], 2, features.maps + 2);
    return features;
}

/* The paper holds the deepest map alone. With a ResNet that is too weak: the blur and noise of the
 * real frames count as style, and wipe the folds out. */
static VsValue *content_term(const VsRestyler *restyler, Features render, Features content)
{
    if (has_vgg(restyler))
        return vs_content_loss(render.maps[TAPS - 1], content.maps[TAPS - 1]);

    VsValue *sum = vs_pattern_loss(render.maps[1], content.maps[1]);

    for (int tap = 2; tap < TAPS; tap++)
        sum = vs_add(sum, vs_pattern_loss(render.maps[tap], content.maps[tap]));
    return vs_affine(sum, PATTERN_WEIGHT, 0.0F);
}

static gboolean build(const VsSplatting *drawn, gpointer data, GError **error)
{
    const VsRestyler *restyler = data;
    VsStore *store = drawn->picture->graph->store;
    const Features content = features_of(restyler, vs_stage_picture(drawn, "content"));
    const Features style = features_of(restyler, vs_stage_picture(drawn, "style"));
    const Features render = features_of(restyler, vs_affine(drawn->picture, 2.0F, -1.0F));
    VsValue *loss = content_term(restyler, render, content);

    for (int tap = 0; tap < TAPS; tap++)
        loss = vs_add(
            loss, vs_affine(vs_style_loss(render.maps[tap], style.maps[tap]), STYLE_WEIGHT, 0.0F));
    vs_stage_lower(drawn, loss, VS_GAUSSIAN_COLOR, VS_GAUSSIAN_HARMONICS);
    return vs_store_block(store, BLOCK)->data ||
           vs_normed_load(store, BLOCK, "", restyler->plan.weights, error);
}

static void feed(VsProgram *program, gpointer data)
{
    const VsRestyler *restyler = data;
    const float haste = vs_haste(restyler->step, restyler->plan.steps, VS_PAPER_STYLE_STEPS, 10.0F);

    vs_stage_rates(program)[VS_GAUSSIAN_COLOR] = VS_COLOR_RATE * haste;
    vs_stage_rates(program)[VS_GAUSSIAN_HARMONICS] = VS_HARMONICS_RATE * haste;
    vs_stage_feed_picture(program, "content", restyler->content);
    vs_stage_feed_picture(program, "style", restyler->style);
}

VsRestyler *vs_restyler_new(VsBackend *backend, const GArray *fitted, GPtrArray *frames,
                            GPtrArray *real, VsStylePlan plan, GError **error)
{
    const VsImage *image = real->pdata[0];
    VsRestyler *restyler = g_new(VsRestyler, 1);

    *restyler = (VsRestyler){
        .frames = g_ptr_array_ref(frames), .real = g_ptr_array_ref(real), .plan = plan};
    restyler->stage = vs_stage_new(backend, fitted, (VsSize){image->width, image->height},
                                   (VsStageScript){build, feed, restyler}, error);
    if (!restyler->stage)
        g_clear_pointer(&restyler, vs_restyler_free);
    return restyler;
}

void vs_restyler_free(VsRestyler *restyler)
{
    g_clear_pointer(&restyler->stage, vs_stage_free);
    g_ptr_array_unref(restyler->frames);
    g_ptr_array_unref(restyler->real);
    g_free(restyler);
}

gboolean vs_restyler_step(VsRestyler *restyler, float *loss, GError **error)
{
    VsRandom random = vs_random_stream(restyler->plan.seed, (guint64)restyler->step, "splat style");
    const VsPosedFrame *frame =
        restyler->frames->pdata[vs_random_below(&random, restyler->frames->len)];

    restyler->content = frame->image;
    restyler->style = restyler->real->pdata[vs_random_below(&random, restyler->real->len)];

    const VsProgram *program = vs_stage_run(restyler->stage, frame->view, error);

    restyler->step++;
    return program && vs_stage_loss(program, loss, error);
}

GArray *vs_restyler_gaussians(VsRestyler *restyler, GError **error)
{
    return vs_stage_gaussians(restyler->stage, error);
}
