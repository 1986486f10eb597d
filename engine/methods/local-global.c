/* Local-global: one CycleGAN without identity terms from noisy real frames to clean ones, a second
 * from those to the virtual look, and a contrastive loss that spans both. */
#include "engine/losses/losses.h"
#include "engine/methods/cycle.h"
#include "engine/methods/patches.h"
#include "engine/methods/recipes.h"

typedef struct {
    const VsAdversary *ahead, *behind; /* of what the stage makes, and of what its inverse does */
    const char *cycle, *cycle_back;
} Names;

static const VsAdversary of_clean = {"D_local", "gan_local", "d_real_local", "d_fake_local"};
static const VsAdversary of_noisy = {"D_local_back", "gan_local_back", "d_real_local_back",
                                     "d_fake_local_back"};
static const Names local = {&of_clean, &of_noisy, "cycle_local", "cycle_local_back"};
static const Names global = {&vs_main_adversary, &vs_back_adversary, "cycle", "cycle_back"};

typedef struct {
    const Names *names;
    VsShown from, to; /* frames of the two domains that it joins */
    VsGenerator forward, inverse;
    VsTrip out, home;
} Stage;

static int plan_stages(const VsRecipe *recipe, Stage *stages)
{
    const VsGenerator *forward = &recipe->generator;
    const VsGenerator inverse = vs_generator(forward->layout, "G_back", forward->gain);
    const VsShown noisy = {.pixels = recipe->pictures.source};
    const VsShown clean = {.pixels = recipe->pictures.clean};
    const VsShown virtual = {.pixels = recipe->pictures.target};
    int count = 0;

    if (clean.pixels)
        stages[count++] = (Stage){.names = &local, .from = noisy, .to = clean};
    if (!clean.pixels || !g_str_equal(vs_settings_text(recipe->settings, "stages"), "local"))
        stages[count++] =
            (Stage){.names = &global, .from = clean.pixels ? clean : noisy, .to = virtual};
    for (int i = 0; i < count; i++) {
        stages[i].forward = vs_generator_stage(forward, i);
        stages[i].inverse = vs_generator_stage(&inverse, i);
    }
    return count;
}

/* The noisy frame's patches are held to those that the last inverse sees in the result, against
 * its own other patches. */
static VsValue *resilience(VsRecipe *recipe, const VsTrip *first, const VsTrip *last, int taps)
{
    const VsHeads heads = vs_patch_heads(recipe);
    VsValue *loss = NULL;

    for (int tap = 0; tap < taps; tap++) {
        VsValue *positions = vs_patch_positions(recipe, "x", tap, first->features_there[tap]);
        VsValue *queries = vs_embed(&heads, tap, vs_gather(first->features_there[tap], positions));
        VsValue *keys = vs_embed(&heads, tap, vs_gather(last->features_back[tap], positions));
        VsValue *term = vs_nce_among(vs_stop_gradient(keys), queries, vs_stop_gradient(queries),
                                     vs_patch_temperature(recipe));

        loss = vs_mean_with(loss, term, taps);
    }
    return loss;
}

void vs_build_local_global(VsRecipe *recipe)
{
    g_autoptr(GArray) taps = vs_settings_list(recipe->settings, "nce_layers");
    VsObjective objective = VS_OBJECTIVE(recipe, "G", "G_back", "F");
    Stage stages[VS_MAX_STAGES];
    const int count = plan_stages(recipe, stages);
    VsShown x = {.pixels = recipe->pictures.source};

    for (Stage *stage = stages; stage < stages + count; stage++) {
        const Names *names = stage->names;
        const VsWay home = {&stage->inverse, &stage->forward, names->behind, names->cycle_back};

        stage->home = vs_round_trip(&objective, &home, stage->to, NULL);
    }
    vs_objective_send_back(&objective);
    for (Stage *stage = stages; stage < stages + count; stage++) {
        const Names *names = stage->names;
        const VsWay out = {&stage->forward, &stage->inverse, names->ahead, names->cycle};

        stage->out = vs_round_trip(&objective, &out, x, taps);
        x = stage->out.translation;
    }
    vs_objective_add(&objective, "resilient", "lambda_resilient", 1.0F,
                     resilience(recipe, &stages[0].out, &stages[count - 1].out, (int)taps->len));
    vs_objective_add_terms(&objective, x.pixels);
    vs_objective_update(&objective, 1.0F);
    for (const Stage *stage = stages; stage < stages + count; stage++) {
        vs_adversary_learn(stage->names->ahead, recipe, stage->out.translation, stage->to);
        vs_adversary_learn(stage->names->behind, recipe, stage->home.translation, stage->from);
    }
}
