#include "engine/methods/objective.h"

static VsValue *plus(VsValue *sum, VsValue *part)
{
    return sum ? vs_add(sum, part) : part;
}

void vs_objective_add(VsObjective *objective, const char *name, const char *weight, float share,
                      VsValue *term)
{
    VsRecipe *recipe = objective->recipe;

    if (name && !recipe->take_term) {
        g_ptr_array_add(recipe->losses, (gpointer)name);
        vs_graph_output(recipe->graph, name, term);
    }
    if (weight)
        term = vs_multiply(term, vs_recipe_live(recipe, weight));
    term = vs_affine(term, share, 0.0F);
    if (!recipe->take_term)
        objective->pending = plus(objective->pending, term);
    else if (g_strv_contains(objective->blocks, recipe->generator.block))
        recipe->take_term(recipe, name, weight, term);
}

void vs_objective_add_terms(VsObjective *objective, VsValue *translation)
{
    VsRecipe *recipe = objective->recipe;
    gsize count;
    const VsTerm *terms = vs_term_table(&count);

    recipe->translation = translation;
    for (const VsTerm *term = terms; term < terms + count; term++) {
        if (vs_settings_has_term(recipe->settings, term))
            vs_objective_add(objective, term->about.name, term->weight, 1.0F,
                             term->build(recipe, recipe->pictures.source, translation));
    }
}

void vs_objective_send_back(VsObjective *objective)
{
    VsValue *loss = g_steal_pointer(&objective->pending);

    if (!loss)
        return;
    vs_graph_differentiate(loss->graph, loss, objective->blocks);
    objective->total = plus(objective->total, loss);
}

void vs_objective_update(VsObjective *objective, float rate_factor)
{
    VsRecipe *recipe = objective->recipe;

    if (recipe->take_term)
        return;
    vs_objective_send_back(objective);

    VsValue *rate = vs_affine(vs_recipe_rate(recipe), rate_factor, 0.0F);
    VsValue *applied =
        vs_adam_update(objective->blocks, objective->total, rate, (VsAdam){0.5F, 0.999F});

    recipe->applied = recipe->applied ? vs_multiply(recipe->applied, applied) : applied;
}

VsValue *vs_mean_with(VsValue *mean, VsValue *part, int count)
{
    return plus(mean, vs_affine(part, 1.0F / (float)count, 0.0F));
}
