#include "engine/splat/stage.h"

#include "engine/base/error.h"
#include "engine/base/scale.h"

#include <glib/gi18n-lib.h>

/* Adam's epsilon is 1e-8 in this engine, and splatting wants 1e-15. So the loss grows instead. */
#define LOSS_GAIN 0x1p23F
#define KEY "values"

enum { FIRST_PAIRS_EACH = 4, SPARE_DIVISOR = 8 };

/* Each is a block of the store, since each has a rate of its own. */
static const struct {
    const char *block;
    gsize first, planes;
} parts[VS_GAUSSIAN_PARTS] = {
    {"positions", VS_GAUSSIAN_NUMBER(position), 3},
    {"colors", VS_GAUSSIAN_NUMBER(color), 3},
    {"harmonics", VS_GAUSSIAN_NUMBER(harmonics), (gsize)3 * VS_SPLAT_HARMONICS},
    {"opacities", VS_GAUSSIAN_NUMBER(opacity), 1},
    {"scales", VS_GAUSSIAN_NUMBER(scale), 3},
    {"rotations", VS_GAUSSIAN_NUMBER(rotation), 4},
};

struct VsStage {
    VsBackend *backend;
    VsSize size;
    VsStageScript script;
    VsStore *store;
    VsProgram *program;
    guint count, capacity;
    int room;
};

static VsValue *declare(const VsStage *stage, VsGraph *graph, VsGaussianPart part)
{
    g_autofree char *name = g_strconcat(parts[part].block, "." KEY, NULL);
    const VsShape shape = {(int)parts[part].planes, 1, 1, (int)stage->capacity};

    return vs_graph_state(graph, name, (VsStateSpec){.shape = shape, .layout = VS_LAYOUT_MATRIX});
}

/* The sort has a counter for each chunk and tile, and counts in 32 bits. */
static gboolean check_drawable(const VsStage *stage, GError **error)
{
    const double tiles = (double)stage->size.width * stage->size.height / VS_TILE_PIXELS;

    return MAX(stage->room, tiles * stage->capacity / VS_DEAL_CHUNK) < VS_LARGEST_TOTAL / 8.0 ||
           vs_fail(error, VS_ERROR_NO_MEMORY, _("The Gaussians are too many to draw at this size"));
}

static gboolean plan(VsStage *stage, GError **error)
{
    if (!check_drawable(stage, error))
        return FALSE;

    g_autoptr(VsGraph) graph = vs_graph_new(stage->store, VS_OPTIMIZE_ALL);
    VsValue *values[VS_GAUSSIAN_PARTS];

    graph->is_solo = TRUE;
    g_clear_pointer(&stage->program, vs_program_free);
    for (VsGaussianPart part = 0; part < VS_GAUSSIAN_PARTS; part++)
        values[part] = declare(stage, graph, part);

    const VsSplatting drawn =
        vs_splat((VsSplatValues){values[0], values[1], values[2], values[3], values[4], values[5]},
                 vs_graph_input(graph, "view", (VsShape){1, 1, 1, VS_SPLAT_VIEW_WORDS}, VS_I32),
                 stage->size.width, stage->size.height, stage->room);

    vs_graph_output(graph, "pairs", drawn.pairs);
    return stage->script.build(&drawn, stage->script.data, error) &&
           (stage->program = vs_program_compile(graph, error));
}

/* A part's block, or one of Adam's beside it. NULL if the script does not learn that part. */
static VsBlock *block_of(const VsStage *stage, VsGaussianPart part, const char *suffix)
{
    g_autofree char *name = g_strconcat(parts[part].block, suffix, NULL);

    return vs_store_block(stage->store, name);
}

static float *number_at(const GArray *gaussians, gsize index, gsize number)
{
    return (float *)gaussians->data + (index * VS_GAUSSIAN_NUMBERS) + number;
}

static GArray *download(VsStage *stage, const char *suffix, GError **error)
{
    g_autoptr(GArray) gaussians = vs_gaussians_new(stage->count);

    for (VsGaussianPart part = 0; part < VS_GAUSSIAN_PARTS; part++) {
        g_autoptr(VsTensorSet) set = vs_tensor_set_new();

        if (!vs_store_save(stage->store, block_of(stage, part, suffix), "", set, error))
            return NULL;

        const float *planes = vs_tensor_set_find(set, KEY)->data;

        for (gsize i = 0; i < stage->count; i++) {
            for (gsize k = 0; k < parts[part].planes; k++)
                *number_at(gaussians, i, parts[part].first + k) = planes[(k * stage->capacity) + i];
        }
    }
    return g_steal_pointer(&gaussians);
}

/* Without `origins`, each takes its own numbers. */
static gboolean upload(VsStage *stage, const char *suffix, const GArray *gaussians,
                       const GArray *origins, guint forgotten, GError **error)
{
    for (VsGaussianPart part = 0; part < VS_GAUSSIAN_PARTS; part++) {
        g_autoptr(VsTensorSet) set = vs_tensor_set_new();
        const gint64 dims[] = {(gint64)parts[part].planes, stage->capacity};
        VsTensor *planes = vs_tensor_set_add(set, KEY, 2, dims, error);

        for (gsize i = 0; planes && !(forgotten & (1U << part)) && i < stage->count; i++) {
            const int from = origins ? g_array_index(origins, int, i) : (int)i;

            for (gsize k = 0; from >= 0 && k < parts[part].planes; k++)
                planes->data[(k * stage->capacity) + i] =
                    *number_at(gaussians, (gsize)from, parts[part].first + k);
        }
        if (!planes || !vs_store_load(stage->store, block_of(stage, part, suffix), "", set, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean make_store(VsStage *stage, GError **error)
{
    g_clear_pointer(&stage->program, vs_program_free);
    g_clear_pointer(&stage->store, vs_store_free);
    stage->store = vs_store_new(stage->backend, 0);
    stage->capacity =
        (guint)vs_round_up(stage->count + (stage->count / SPARE_DIVISOR), VS_BLOCK_ALIGNMENT);
    return plan(stage, error);
}

VsStage *vs_stage_new(VsBackend *backend, const GArray *gaussians, VsSize size,
                      VsStageScript script, GError **error)
{
    g_return_val_if_fail(gaussians->len > 0 && gaussians->len <= VS_MAX_GAUSSIANS, NULL);

    VsStage *stage = g_new(VsStage, 1);

    *stage = (VsStage){.backend = backend,
                       .size = size,
                       .script = script,
                       .count = gaussians->len,
                       .room = FIRST_PAIRS_EACH * (int)gaussians->len};
    if (!make_store(stage, error) || !upload(stage, "", gaussians, NULL, 0, error))
        g_clear_pointer(&stage, vs_stage_free);
    return stage;
}

void vs_stage_free(VsStage *stage)
{
    g_clear_pointer(&stage->program, vs_program_free);
    vs_store_free(stage->store);
    g_free(stage);
}

const VsProgram *vs_stage_run(VsStage *stage, VsSplatView view, GError **error)
{
    gint32 pairs;

    view.count = (int)stage->count;
    memcpy(vs_program_input(stage->program, "view"), &view, sizeof view);
    if (stage->script.feed)
        stage->script.feed(stage->program, stage->script.data);
    if (!vs_program_run(stage->program, error))
        return NULL;
    memcpy(&pairs, vs_program_output(stage->program, "pairs"), sizeof pairs);
    if (pairs <= stage->room)
        return stage->program;

    /* That run has changed nothing, so it is repeated. */
    stage->room = pairs + (pairs / 4);
    return plan(stage, error) ? vs_stage_run(stage, view, error) : NULL;
}

guint vs_stage_capacity(const VsStage *stage)
{
    return stage->capacity;
}

GArray *vs_stage_gaussians(VsStage *stage, GError **error)
{
    return download(stage, "", error);
}

/* Adam's counts of updates go on in the new store. */
static gboolean resize(VsStage *stage, GError **error)
{
    g_autoptr(VsTensorSet) counts = vs_tensor_set_new();
    gboolean done = TRUE;

    for (VsGaussianPart part = 0; done && part < VS_GAUSSIAN_PARTS; part++)
        done = vs_store_save(stage->store, block_of(stage, part, "_adam"), parts[part].block,
                             counts, error);
    done = done && make_store(stage, error);
    for (VsGaussianPart part = 0; done && part < VS_GAUSSIAN_PARTS; part++)
        done = vs_store_load(stage->store, block_of(stage, part, "_adam"), parts[part].block,
                             counts, error);
    return done;
}

gboolean vs_stage_replace(VsStage *stage, const GArray *gaussians, const GArray *origins,
                          guint forgotten, GError **error)
{
    g_autoptr(GArray) means = download(stage, "_mean", error);
    g_autoptr(GArray) variances = means ? download(stage, "_variance", error) : NULL;

    if (!variances)
        return FALSE;
    stage->count = gaussians->len;

    const gboolean fits =
        stage->count <= stage->capacity && 4 * stage->count >= 3 * stage->capacity;

    return (fits || resize(stage, error)) && upload(stage, "", gaussians, NULL, 0, error) &&
           upload(stage, "_mean", means, origins, forgotten, error) &&
           upload(stage, "_variance", variances, origins, forgotten, error);
}

VsValue *vs_stage_lower(const VsSplatting *drawn, VsValue *loss, VsGaussianPart first,
                        VsGaussianPart last)
{
    VsGraph *graph = loss->graph;
    VsValue *rates = vs_graph_input(graph, "rates", (VsShape){1, 1, 1, VS_GAUSSIAN_PARTS}, VS_F32);
    const char *blocks[VS_GAUSSIAN_PARTS + 1] = {NULL};

    for (VsGaussianPart part = first; part <= last; part++)
        blocks[part - first] = parts[part].block;
    vs_graph_output(graph, "loss", loss);

    g_autoptr(GPtrArray) gradients =
        vs_graph_gradients(graph, vs_affine(loss, LOSS_GAIN, 0.0F), blocks);
    VsValue *of_footprints = gradients->pdata[drawn->footprints->index];

    for (VsGaussianPart part = first; part <= last; part++)
        vs_adam_update((const char *[]){parts[part].block, NULL}, loss,
                       vs_view(rates, part, VS_SCALAR), (VsAdam){0.9F, 0.999F});
    return of_footprints ? vs_affine(of_footprints, 1.0F / LOSS_GAIN, 0.0F) : NULL;
}

float *vs_stage_rates(VsProgram *program)
{
    return vs_program_input(program, "rates");
}

gboolean vs_stage_loss(const VsProgram *program, float *loss, GError **error)
{
    *loss = *vs_program_output(program, "loss");
    return isfinite(*loss) ||
           vs_fail(error, VS_ERROR_DIVERGED, _("The Gaussians’ loss is no longer finite"));
}

VsValue *vs_stage_picture(const VsSplatting *drawn, const char *name)
{
    return vs_graph_input(drawn->picture->graph, name, drawn->picture->shape, VS_F32);
}

void vs_stage_feed_picture(VsProgram *program, const char *name, const VsImage *image)
{
    float *values = vs_program_input(program, name);
    const int count = 3 * image->width * image->height;

    for (int i = 0; i < count; i++)
        values[i] = VS_LEVEL_TO_VALUE(image->pixels[i]);
}

static gboolean only_draw(const VsSplatting *drawn, G_GNUC_UNUSED gpointer data,
                          G_GNUC_UNUSED GError **error)
{
    vs_graph_output(drawn->picture->graph, "picture", vs_affine(drawn->picture, 2.0F, -1.0F));
    return TRUE;
}

VsStage *vs_stage_new_plain(VsBackend *backend, const GArray *gaussians, VsSize size,
                            GError **error)
{
    return vs_stage_new(backend, gaussians, size, (VsStageScript){.build = only_draw}, error);
}

VsImage *vs_stage_render(VsStage *plain, VsSplatView view, GError **error)
{
    const VsProgram *program = vs_stage_run(plain, view, error);
    VsImage *image = program ? vs_image_new(plain->size.width, plain->size.height, error) : NULL;
    const float *values = image ? vs_program_output(program, "picture") : NULL;

    for (int i = 0; values && i < 3 * image->width * image->height; i++)
        image->pixels[i] = vs_value_to_level(values[i]);
    return image;
}
