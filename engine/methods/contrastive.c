/* The step of CUT and of ConStructS, which differ only in their settings. */
#include "engine/losses/losses.h"
#include "engine/methods/recipe.h"

static const char *const discriminator_blocks[] = {"D", NULL};
static const char *const generator_blocks[] = {"G", "F", NULL};

typedef struct {
    const char *name;
    GArray *taps;
    VsValue *output;
    VsValue *keys[VS_MAX_LAYERS];
} Pass;

static Pass translate(VsRecipe *recipe, const char *name, GArray *taps, VsValue *input)
{
    Pass pass = {.name = name, .taps = taps};

    pass.output = vs_generator_translate(&recipe->generator, input, taps, pass.keys);
    return pass;
}

/* The keys are those of the pass itself, so only its output is encoded. */
static VsValue *contrast(VsRecipe *recipe, const Pass *pass)
{
    const VsSettings *settings = recipe->settings;
    const VsPatchNce nce = {
        .block = "F",
        .width = vs_settings_integer(settings, "nce_width"),
        .gain = recipe->generator.gain,
        .temperature = (float)vs_settings_number(settings, "nce_temperature"),
    };
    VsValue *queries[VS_MAX_LAYERS];
    VsValue *sum = NULL;

    vs_generator_encode(&recipe->generator, pass->output, pass->taps, queries);
    for (guint tap = 0; tap < pass->taps->len; tap++) {
        g_autofree char *name = g_strdup_printf("patches.%s.%u", pass->name, tap);
        VsValue *positions = vs_recipe_positions(recipe, name, queries[tap],
                                                 vs_settings_integer(settings, "nce_patches"));
        VsValue *term = vs_patch_nce(&nce, (int)tap, pass->keys[tap], queries[tap], positions);

        sum = sum ? vs_add(sum, term) : term;
    }
    return vs_affine(sum, 1.0F / (float)pass->taps->len, 0.0F);
}

static VsValue *judge(VsRecipe *recipe, VsValue *picture, VsValue *classes, float target)
{
    const VsDiscriminator discriminator = vs_discriminator_of(recipe->settings);

    return vs_least_squares(
        vs_discriminate(&discriminator, classes ? vs_join(picture, classes) : picture), target);
}

static VsValue *structure(VsRecipe *recipe, VsValue *fake)
{
    const gboolean lab = g_str_equal(vs_settings_text(recipe->settings, "ssim_form"), "lab");
    VsValue *similarity = vs_ms_ssim(vs_mean_channels(recipe->pictures.source),
                                     vs_mean_channels(fake), lab ? VS_SSIM_LAB : VS_SSIM_STANDARD);

    return vs_affine(similarity, -1.0F, 1.0F);
}

/* Gradients add up, so each part of a loss goes back at once and frees its activations. */
static VsValue *learn(VsValue *loss, float share, const char *const *blocks)
{
    loss = vs_affine(loss, share, 0.0F);
    vs_graph_differentiate(loss->graph, loss, blocks);
    return loss;
}

void vs_build_contrastive_step(VsRecipe *recipe)
{
    g_autoptr(GArray) taps = vs_settings_list(recipe->settings, "nce_layers");

    const Pass identity = translate(recipe, "y", taps, recipe->pictures.target);
    VsValue *nce_identity = contrast(recipe, &identity);
    VsValue *identity_loss =
        learn(vs_recipe_weigh(recipe, "lambda_nce", nce_identity), 0.5F, generator_blocks);

    const Pass fake = translate(recipe, "x", taps, recipe->pictures.source);
    VsValue *on_fake =
        judge(recipe, vs_stop_gradient(fake.output), recipe->pictures.source_classes, 0.0F);
    VsValue *fake_loss = learn(on_fake, 0.5F, discriminator_blocks);
    VsValue *on_real =
        judge(recipe, recipe->pictures.target, recipe->pictures.target_classes, 1.0F);
    VsValue *real_loss = learn(on_real, 0.5F, discriminator_blocks);

    vs_recipe_update(recipe, discriminator_blocks, vs_add(fake_loss, real_loss),
                     (float)vs_settings_number(recipe->settings, "discriminator_rate"));

    VsValue *gan = judge(recipe, fake.output, recipe->pictures.source_classes, 1.0F);
    VsValue *nce = contrast(recipe, &fake);
    VsValue *ss = structure(recipe, fake.output);
    VsValue *loss = vs_affine(vs_recipe_weigh(recipe, "lambda_nce", nce), 0.5F, 0.0F);

    loss = vs_add(loss, vs_recipe_weigh(recipe, "lambda_gan", gan));
    loss = vs_add(loss, vs_recipe_weigh(recipe, "lambda_ss", ss));
    vs_recipe_update(recipe, generator_blocks,
                     vs_add(learn(loss, 1.0F, generator_blocks), identity_loss), 1.0F);

    vs_recipe_report(recipe, "gan", gan);
    vs_recipe_report(recipe, "nce", nce);
    vs_recipe_report(recipe, "nce_identity", nce_identity);
    vs_recipe_report(recipe, "ss", ss);
    vs_recipe_report(recipe, "d_real", on_real);
    vs_recipe_report(recipe, "d_fake", on_fake);
}
