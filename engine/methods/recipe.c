#include "engine/methods/recipe.h"

#include "engine/base/random.h"

#define INPUT_RATE "scheduled rate"
#define INPUT_KEPT "kept of the average"

typedef struct {
    char *name;
    guint32 limit, count;
} Draw;

static void draw_clear(gpointer data)
{
    g_free(((Draw *)data)->name);
}

static gboolean is(const VsSettings *settings, const char *name, const char *choice)
{
    return g_str_equal(vs_settings_text(settings, name), choice);
}

VsGenerator vs_generator_of(const VsSettings *settings)
{
    const VsGeneratorLayout layout = {
        .width = vs_settings_integer(settings, "generator_width"),
        .blocks = vs_settings_integer(settings, "generator_blocks"),
        .blur_down = is(settings, "generator_down", "antialiased"),
        .blur_up = is(settings, "generator_up", "antialiased"),
    };

    return vs_generator(layout, "G", (float)vs_settings_number(settings, "initial_gain"));
}

VsDiscriminator vs_discriminator_of(const VsSettings *settings)
{
    return (VsDiscriminator){
        .block = "D",
        .width = vs_settings_integer(settings, "discriminator_width"),
        .blur_down = is(settings, "discriminator_down", "antialiased"),
        .spectral = is(settings, "discriminator_norm", "spectral"),
        .gain = (float)vs_settings_number(settings, "initial_gain"),
    };
}

static VsValue *scalar_input(VsRecipe *recipe, const char *name)
{
    return vs_graph_input(recipe->graph, name, VS_SCALAR, VS_F32);
}

static void average_generator(VsRecipe *recipe)
{
    VsGraph *graph = recipe->graph;
    VsBlock *weights = vs_store_block(graph->store, recipe->generator.block);
    VsBlock *average = vs_store_mirror(graph->store, weights, "average", TRUE);

    vs_blend_into(vs_graph_block(graph, average), vs_graph_block(graph, weights),
                  scalar_input(recipe, INPUT_KEPT));
    recipe->model_block = average->name;
}

VsRecipe *vs_recipe_new(const VsSettings *settings, VsPictures pictures)
{
    VsRecipe *recipe = g_new(VsRecipe, 1);

    *recipe = (VsRecipe){
        .graph = pictures.source->graph,
        .pictures = pictures,
        .settings = settings,
        .generator = vs_generator_of(settings),
        .losses = g_ptr_array_new(),
        .draws = g_array_new(FALSE, FALSE, sizeof(Draw)),
    };
    g_array_set_clear_func(recipe->draws, draw_clear);
    recipe->model_block = recipe->generator.block;
    vs_method_find(vs_settings_method(settings))->build_step(recipe);
    if (vs_settings_number(settings, "average_decay") > 0.0)
        average_generator(recipe);
    vs_graph_output(recipe->graph, VS_OUTPUT_APPLIED, recipe->applied);
    return recipe;
}

void vs_recipe_free(VsRecipe *recipe)
{
    g_array_unref(recipe->draws);
    g_ptr_array_unref(recipe->losses);
    g_free(recipe);
}

static void set_scalar(VsProgram *program, const char *name, double value)
{
    float *input = vs_program_input(program, name);

    if (input)
        *input = (float)value;
}

void vs_recipe_prepare(const VsRecipe *recipe, VsProgram *program, int step)
{
    const VsSettings *settings = recipe->settings;
    gsize count;
    const VsSetting *table = vs_setting_table(&count);

    for (gsize i = 0; i < count; i++) {
        if (table[i].live)
            set_scalar(program, table[i].name, vs_settings_number(settings, table[i].name));
    }
    set_scalar(program, INPUT_RATE,
               vs_settings_number(settings, "learning_rate") * vs_rate_factor(settings, step));
    /* A young average is short, so that it soon forgets the first weights. */
    set_scalar(program, INPUT_KEPT,
               MIN(vs_settings_number(settings, "average_decay"), (1.0 + step) / (10.0 + step)));
    for (guint i = 0; i < recipe->draws->len; i++) {
        const Draw *draw = &g_array_index(recipe->draws, Draw, i);
        VsRandom random = vs_random_stream(recipe->graph->store->seed, (guint64)step, draw->name);

        vs_random_distinct(&random, draw->limit, draw->count,
                           vs_program_input(program, draw->name));
    }
}

VsValue *vs_recipe_weigh(VsRecipe *recipe, const char *weight, VsValue *term)
{
    g_assert(vs_setting_find(weight)->live);
    return vs_multiply(term, scalar_input(recipe, weight));
}

VsValue *vs_recipe_positions(VsRecipe *recipe, const char *name, const VsValue *map, int count)
{
    const int pixels = map->shape.h * map->shape.w;
    const Draw draw = {g_strdup(name), (guint32)pixels, (guint32)MIN(count, pixels)};

    g_array_append_val(recipe->draws, draw);
    return vs_graph_input(recipe->graph, name, (VsShape){1, 1, 1, (int)draw.count}, VS_I32);
}

VsValue *vs_recipe_report(VsRecipe *recipe, const char *name, VsValue *term)
{
    g_ptr_array_add(recipe->losses, (gpointer)name);
    vs_graph_output(recipe->graph, name, term);
    return term;
}

void vs_recipe_update(VsRecipe *recipe, const char *const *blocks, VsValue *loss, float rate_factor)
{
    VsValue *rate = vs_affine(scalar_input(recipe, INPUT_RATE), rate_factor, 0.0F);
    VsValue *applied = vs_adam_update(blocks, loss, rate, (VsAdam){0.5F, 0.999F});

    recipe->applied = recipe->applied ? vs_multiply(recipe->applied, applied) : applied;
}
