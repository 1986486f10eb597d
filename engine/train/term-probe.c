#include "engine/train/term-probe-private.h"

#include "engine/train/frame-cache.h"
#include "engine/train/loader.h"

#include <math.h>

#define OUTPUT_TOTAL "all terms"

/* A gradient is speckled from pixel to pixel, so a map shows it in cells, a little blurred. */
enum { MOST_CELLS_ACROSS = 128 };
#define MAP_BLUR 1.0F

typedef struct {
    const char *name, *weight;
    char *map_output;     /* NULL if it has no map */
    GPtrArray *gradients; /* of the graph's values, while that is built */
} Term;

struct VsTermProbe {
    VsSize size;
    guint batch;
    GPtrArray *sources, *targets; /* VsCachedFrame, in pairs */
    GPtrArray *cleans;            /* as many, or none */
    GArray *terms;
    VsValue *sum; /* of the gradients so far */
    VsGraph *graph;
    VsRecipe *recipe;
    VsProgram *program;
};

guint vs_shown_frame(guint index, guint shown, guint count)
{
    return (guint)(((2 * (guint64)index) + 1) * count / (2 * (guint64)shown));
}

static void term_clear(gpointer data)
{
    Term *term = data;

    g_free(term->map_output);
    g_clear_pointer(&term->gradients, g_ptr_array_unref);
}

/* Each term is sent back at once, so that only its own activations and the generator's are held. */
static void take_term(VsRecipe *recipe, const char *name, const char *weight, VsValue *value)
{
    VsTermProbe *probe = recipe->taker_data;
    VsGraph *graph = recipe->graph;
    VsBlock *generator = vs_store_block(graph->store, recipe->generator.block);
    g_autoptr(GPtrArray) gradients =
        vs_graph_gradients(graph, value, (const char *[]){generator->name, NULL});

    if (!g_hash_table_contains(graph->gradients, generator))
        return;

    VsValue *gradient = vs_graph_take_gradient(graph, generator);

    if (name) {
        const Term term = {name, weight, NULL, g_steal_pointer(&gradients)};

        vs_graph_output(graph, name, vs_dot(gradient, gradient));
        g_array_append_val(probe->terms, term);
    }
    probe->sum = probe->sum ? vs_add(probe->sum, gradient) : gradient;
}

static void add_map(Term *term, const VsValue *translation)
{
    g_autoptr(GPtrArray) gradients = g_steal_pointer(&term->gradients);
    VsValue *push = translation && translation->index < gradients->len
                        ? gradients->pdata[translation->index]
                        : NULL;

    if (!push)
        return;
    term->map_output = g_strconcat(term->name, " map", NULL);
    vs_graph_output(push->graph, term->map_output,
                    vs_sum_channels(vs_square(vs_cast(push, VS_F32))));
}

static int compare_terms(gconstpointer a, gconstpointer b)
{
    return vs_loss_order(((const Term *)a)->name) - vs_loss_order(((const Term *)b)->name);
}

static gboolean read_frames(VsFrameCache *cache, const VsDomain *domain, guint count,
                            GPtrArray *frames, GError **error)
{
    for (guint i = 0; i < count; i++) {
        const VsFrameId id = {domain, vs_shown_frame(i, count, domain->count)};
        VsCachedFrame *frame = vs_frame_cache_take(cache, id, error);

        if (!frame)
            return FALSE;
        g_ptr_array_add(frames, frame);
    }
    return TRUE;
}

VsTermProbe *vs_term_probe_new(VsStore *store, const VsProgram *step, const VsSettings *settings,
                               const VsTrainingData *data, guint frames, GError **error)
{
    g_autoptr(VsTermProbe) probe = g_new(VsTermProbe, 1);
    const guint count = MIN(frames, data->source.count);

    *probe = (VsTermProbe){
        .size = vs_settings_size(settings, "size"),
        .batch = (guint)vs_settings_integer(settings, "batch"),
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)vs_cached_frame_unref),
        .targets = g_ptr_array_new_with_free_func((GDestroyNotify)vs_cached_frame_unref),
        .cleans = g_ptr_array_new_with_free_func((GDestroyNotify)vs_cached_frame_unref),
        .terms = g_array_new(FALSE, FALSE, sizeof(Term)),
        .graph = vs_graph_new(store, VS_OPTIMIZE_ALL),
    };
    g_array_set_clear_func(probe->terms, term_clear);
    probe->graph->is_rehearsal = TRUE;
    probe->recipe = vs_recipe_new_rehearsal(
        settings, vs_loader_pictures(probe->graph, settings, data), take_term, probe);
    vs_graph_output(probe->graph, OUTPUT_TOTAL, vs_dot(probe->sum, probe->sum));
    for (guint i = 0; i < probe->terms->len; i++)
        add_map(&g_array_index(probe->terms, Term, i), probe->recipe->translation);
    g_array_sort(probe->terms, compare_terms);

    VsFrameCache *cache = vs_frame_cache_new(probe->size, vs_loader_classes(data), 0);
    const gboolean has_frames = read_frames(cache, &data->source, count, probe->sources, error) &&
                                read_frames(cache, &data->target, count, probe->targets, error) &&
                                (!probe->recipe->pictures.clean ||
                                 read_frames(cache, &data->clean, count, probe->cleans, error));

    vs_frame_cache_free(cache);
    probe->program = has_frames ? vs_program_compile_within(probe->graph, step, error) : NULL;
    return probe->program ? g_steal_pointer(&probe) : NULL;
}

void vs_term_probe_free(VsTermProbe *probe)
{
    g_clear_pointer(&probe->program, vs_program_free);
    vs_recipe_free(probe->recipe);
    vs_graph_free(probe->graph);
    g_array_unref(probe->terms);
    g_ptr_array_unref(probe->sources);
    g_ptr_array_unref(probe->targets);
    g_ptr_array_unref(probe->cleans);
    g_free(probe);
}

static VsBox middle_of(const VsCachedFrame *frame, VsSize size)
{
    return (VsBox){(frame->size.width - size.width) / 2, (frame->size.height - size.height) / 2,
                   size.width, size.height};
}

static VsCrop middle_crop(const VsTermProbe *probe, const GPtrArray *frames, guint index)
{
    return (VsCrop){frames->pdata[index], middle_of(frames->pdata[index], probe->size), FALSE};
}

/* Puts a pair of frames into the loader's inputs. */
static void show(VsTermProbe *probe, guint item, guint pair)
{
    vs_loader_show(probe->program, (int)item, middle_crop(probe, probe->sources, pair),
                   middle_crop(probe, probe->targets, pair));
    if (probe->cleans->len > 0)
        vs_loader_show_clean(probe->program, (int)item, middle_crop(probe, probe->cleans, pair));
}

/* `squares` are the squared pushes on the pixels in the middle of `frame`. */
static VsPlanes *draw_map(const float *squares, const VsCachedFrame *frame, VsSize size)
{
    const VsBox box = middle_of(frame, size);
    const int cell = 1 + ((MAX(size.width, size.height) - 1) / MOST_CELLS_ACROSS);
    const VsSize cells = {MAX(frame->size.width / cell, 1), MAX(frame->size.height / cell, 1)};
    g_autoptr(VsPlanes) sums = vs_planes_new(cells, 2);
    VsPlanes *map = vs_planes_new(cells, 1);

    for (int y = 0; y < box.height; y++) {
        const gsize row = (gsize)(box.y + y) * cells.height / frame->size.height * cells.width;

        for (int x = 0; x < box.width; x++) {
            const gsize at = row + ((gsize)(box.x + x) * cells.width / frame->size.width);

            sums->values[2 * at] += sqrtf(squares[((gsize)y * box.width) + x]);
            sums->values[(2 * at) + 1]++;
        }
    }
    for (gsize i = 0; i < vs_planes_pixels(map); i++)
        map->values[i] = sums->values[(2 * i) + 1] > 0.0F ? 1.0F : NAN;
    vs_planes_pool(sums, MAP_BLUR);
    for (gsize i = 0; i < vs_planes_pixels(map); i++)
        map->values[i] *= sums->values[2 * i] / MAX(sums->values[(2 * i) + 1], G_MINFLOAT);
    return map;
}

static void reading_clear(gpointer data)
{
    g_clear_pointer(&((VsTermReading *)data)->maps, g_ptr_array_unref);
}

static VsProbeReading *new_reading(const VsTermProbe *probe)
{
    VsProbeReading *reading = g_new(VsProbeReading, 1);

    *reading = (VsProbeReading){g_array_new(FALSE, FALSE, sizeof(VsTermReading)), 0.0};
    g_array_set_clear_func(reading->terms, reading_clear);
    for (guint i = 0; i < probe->terms->len; i++) {
        const Term *term = &g_array_index(probe->terms, Term, i);
        const VsTermReading empty = {
            term->name, term->weight, 0.0,
            term->map_output ? g_ptr_array_new_with_free_func((GDestroyNotify)vs_planes_free)
                             : NULL};

        g_array_append_val(reading->terms, empty);
    }
    return reading;
}

void vs_probe_reading_free(VsProbeReading *reading)
{
    g_array_unref(reading->terms);
    g_free(reading);
}

/* Adds one of `batches`, which began with the frame `first` of `count`. */
static void collect(const VsTermProbe *probe, guint first, guint count, guint batches,
                    VsProbeReading *reading)
{
    const gsize pixels = (gsize)probe->size.width * probe->size.height;

    reading->total += sqrt((double)*vs_program_output(probe->program, OUTPUT_TOTAL)) / batches;
    for (guint i = 0; i < probe->terms->len; i++) {
        const Term *term = &g_array_index(probe->terms, Term, i);
        VsTermReading *read = &g_array_index(reading->terms, VsTermReading, i);

        read->norm += sqrt((double)*vs_program_output(probe->program, term->name)) / batches;
        for (guint item = 0; read->maps && item < MIN(probe->batch, count - first); item++) {
            const float *squares = vs_program_output(probe->program, term->map_output);

            g_ptr_array_add(read->maps, draw_map(squares + (item * pixels),
                                                 probe->sources->pdata[first + item], probe->size));
        }
    }
}

VsProbeReading *vs_term_probe_read(VsTermProbe *probe, int steps_done, guint frames, GError **error)
{
    const guint count = MIN(frames, probe->sources->len);
    const guint batches = (count + probe->batch - 1) / probe->batch;
    VsProbeReading *reading = new_reading(probe);

    vs_recipe_prepare(probe->recipe, probe->program, steps_done);
    for (guint first = 0; first < count; first += probe->batch) {
        for (guint item = 0; item < probe->batch; item++)
            show(probe, item, (first + item) % probe->sources->len);
        if (!vs_program_run(probe->program, error)) {
            vs_probe_reading_free(reading);
            return NULL;
        }
        collect(probe, first, count, batches, reading);
    }
    return reading;
}
