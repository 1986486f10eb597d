#include "engine/methods/recipe.h"

#define INPUT_RATE "scheduled rate"
#define INPUT_KEPT "kept of the average"

typedef struct {
    char *name;
    VsShape shape;
    VsFeed feed;
    int parameter;
} Feed;

static void feed_clear(gpointer data)
{
    g_free(((Feed *)data)->name);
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
        .chained = vs_settings_uses(settings, "stages") && is(settings, "stages", "both"),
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

static int compare_losses(gconstpointer a, gconstpointer b)
{
    return vs_loss_order(a) - vs_loss_order(b);
}

VsRecipe *vs_recipe_new(const VsSettings *settings, VsPictures pictures)
{
    return vs_recipe_new_with(settings, pictures, vs_settings_base_method(settings)->build_step);
}

static VsRecipe *new_empty(const VsSettings *settings, VsPictures pictures)
{
    VsRecipe *recipe = g_new(VsRecipe, 1);

    *recipe = (VsRecipe){
        .graph = pictures.source->graph,
        .pictures = pictures,
        .settings = settings,
        .generator = vs_generator_of(settings),
        .losses = g_ptr_array_new(),
        .features = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .feeds = g_array_new(FALSE, FALSE, sizeof(Feed)),
    };
    g_array_set_clear_func(recipe->feeds, feed_clear);
    recipe->model_block = recipe->generator.block;
    return recipe;
}

VsRecipe *vs_recipe_new_rehearsal(const VsSettings *settings, VsPictures pictures,
                                  VsTermTaker take_term, gpointer taker_data)
{
    VsRecipe *recipe = new_empty(settings, pictures);

    g_assert(recipe->graph->is_rehearsal);
    recipe->take_term = take_term;
    recipe->taker_data = taker_data;
    vs_settings_base_method(settings)->build_step(recipe);
    return recipe;
}

VsRecipe *vs_recipe_new_with(const VsSettings *settings, VsPictures pictures,
                             void (*build_step)(VsRecipe *recipe))
{
    VsRecipe *recipe = new_empty(settings, pictures);

    build_step(recipe);
    g_ptr_array_sort_values(recipe->losses, compare_losses);
    if (vs_settings_number(settings, "average_decay") > 0.0)
        average_generator(recipe);
    vs_graph_output(recipe->graph, VS_OUTPUT_APPLIED, recipe->applied);
    return recipe;
}

void vs_recipe_free(VsRecipe *recipe)
{
    g_array_unref(recipe->feeds);
    g_hash_table_unref(recipe->features);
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
        if (table[i].live && vs_settings_uses(settings, table[i].name))
            set_scalar(program, table[i].name, vs_settings_number(settings, table[i].name));
    }
    set_scalar(program, INPUT_RATE,
               vs_settings_number(settings, "learning_rate") * vs_rate_factor(settings, step));
    /* A young average is short, so that it soon forgets the first weights. */
    set_scalar(program, INPUT_KEPT,
               MIN(vs_settings_number(settings, "average_decay"), (1.0 + step) / (10.0 + step)));
    for (guint i = 0; i < recipe->feeds->len; i++) {
        const Feed *feed = &g_array_index(recipe->feeds, Feed, i);
        VsFeeding feeding = {
            .step = step,
            .progress = step / vs_settings_number(settings, "steps"),
            .random = vs_random_stream(recipe->graph->store->seed, (guint64)step, feed->name),
            .shape = feed->shape,
            .parameter = feed->parameter,
        };

        feed->feed(&feeding, vs_program_input(program, feed->name));
    }
}

VsValue *vs_recipe_feed(VsRecipe *recipe, const char *name, VsShape shape, VsType type, VsFeed feed,
                        int parameter)
{
    if (!g_hash_table_contains(recipe->graph->inputs, name))
        g_array_append_vals(recipe->feeds, &(Feed){g_strdup(name), shape, feed, parameter}, 1);
    return vs_graph_input(recipe->graph, name, shape, type);
}

VsValue *vs_recipe_live(VsRecipe *recipe, const char *setting)
{
    g_assert(vs_settings_uses(recipe->settings, setting) && vs_setting_find(setting)->live);
    return scalar_input(recipe, setting);
}

VsValue *vs_recipe_rate(VsRecipe *recipe)
{
    return scalar_input(recipe, INPUT_RATE);
}

static void feed_positions(VsFeeding *feeding, void *values)
{
    vs_random_distinct(&feeding->random, (guint32)feeding->parameter, (guint32)feeding->shape.c,
                       values);
}

VsValue *vs_recipe_positions(VsRecipe *recipe, const char *name, const VsValue *map, int count)
{
    const int pixels = map->shape.h * map->shape.w;

    return vs_recipe_feed(recipe, name, (VsShape){1, 1, 1, MIN(count, pixels)}, VS_I32,
                          feed_positions, pixels);
}

static void feed_choice(VsFeeding *feeding, void *values)
{
    const int chosen = (int)vs_random_below(&feeding->random, (guint32)feeding->shape.c);

    for (int i = 0; i < feeding->shape.c; i++)
        ((float *)values)[i] = i == chosen ? 1.0F : 0.0F;
}

VsValue *vs_recipe_choice(VsRecipe *recipe, const char *name, int count)
{
    return vs_recipe_feed(recipe, name, (VsShape){1, 1, 1, count}, VS_F32, feed_choice, 0);
}

static void feed_key(VsFeeding *feeding, void *value)
{
    *(guint32 *)value = (guint32)vs_random_bits(&feeding->random);
}

VsValue *vs_recipe_noise(VsRecipe *recipe, const char *name, VsShape shape)
{
    return vs_normal_noise(vs_recipe_feed(recipe, name, VS_SCALAR, VS_I32, feed_key, 0), shape);
}
