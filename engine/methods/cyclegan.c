/* CycleGAN: a generator and a discriminator for each way. The generators step first. */
#include "engine/losses/losses.h"
#include "engine/methods/cycle.h"
#include "engine/methods/recipes.h"

/* Returns the translation of `from`. */
static VsShown add_way(VsObjective *objective, const VsWay *way, const char *identity, VsShown from,
                       VsShown to)
{
    vs_objective_add(objective, identity, "lambda_identity", 1.0F,
                     vs_absolute_error(vs_generate(way->there, to.pixels), to.pixels));
    vs_objective_send_back(objective);
    return vs_round_trip(objective, way, from, NULL).translation;
}

void vs_build_cyclegan(VsRecipe *recipe)
{
    const VsGenerator *forward = &recipe->generator;
    const VsGenerator inverse = vs_generator(forward->layout, "G_back", forward->gain);
    const VsWay out = {forward, &inverse, &vs_main_adversary, "cycle"};
    const VsWay home = {&inverse, forward, &vs_back_adversary, "cycle_back"};
    const VsShown x = vs_shown_source(recipe);
    const VsShown y = vs_shown_target(recipe);
    VsObjective objective = VS_OBJECTIVE(recipe, forward->block, inverse.block);
    const VsShown fake_y = add_way(&objective, &out, "identity", x, y);

    vs_objective_add_terms(&objective, fake_y.pixels);
    vs_objective_send_back(&objective);

    const VsShown fake_x = add_way(&objective, &home, "identity_back", y, x);

    vs_objective_update(&objective, 1.0F);
    vs_adversary_learn(out.adversary, recipe, fake_y, y);
    vs_adversary_learn(home.adversary, recipe, fake_x, x);
}
