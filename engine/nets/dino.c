#include "engine/nets/dino.h"

#include "engine/nets/normed.h"
#include "engine/nets/parameters.h"

#include <math.h>

#define EPSILON 1e-6F

enum { HEAD_WIDTH = 64, HEADS = VS_DINO_WIDTH / HEAD_WIDTH, GROWTH = 4, LEARNED_SIDE = 37 };

/* Tokens are a column, so that threads share them out. They stay f32 between layers. */
static VsShape column_of(int tokens)
{
    return (VsShape){1, tokens, 1, VS_DINO_WIDTH};
}

static VsValue *dense(const char *prefix, const char *name, VsValue *x, int channels)
{
    g_autofree char *layer = g_strconcat(prefix, name, NULL);
    const VsShape in = x->shape;
    VsValue *weight =
        vs_xavier_weight(x->graph, layer, (VsShape){channels, 1, 1, in.c}, VS_LAYOUT_MATRIX, 1.0F);

    x = vs_cast(vs_reshape(x, (VsShape){1, 1, in.h, in.c}), x->graph->store->backend->activations);
    x = vs_convolve_same(x, weight, vs_layer_vector(x->graph, layer, "bias", channels), 1);
    return vs_reshape(x, (VsShape){1, in.h, 1, channels});
}

static VsValue *norm(const char *prefix, const char *name, VsValue *x)
{
    g_autofree char *layer = g_strconcat(prefix, name, NULL);
    VsValue *gain = vs_layer_vector(x->graph, layer, "weight", VS_DINO_WIDTH);
    VsValue *bias = vs_layer_vector(x->graph, layer, "bias", VS_DINO_WIDTH);

    return vs_rescale(vs_standardize(x, EPSILON), (VsRescale){.gain = gain, .bias = bias});
}

static VsValue *add_scaled(const char *prefix, const char *name, VsValue *x, VsValue *change)
{
    g_autofree char *layer = g_strconcat(prefix, name, NULL);
    VsValue *gain = vs_layer_vector(x->graph, layer, "lambda1", VS_DINO_WIDTH);

    return vs_rescale(vs_cast(change, VS_F32), (VsRescale){.gain = gain, .residual = x});
}

/* A matrix for each head. */
static VsValue *heads(const char *prefix, const char *name, VsValue *x)
{
    const int tokens = x->shape.h;

    x = vs_cast(dense(prefix, name, x, VS_DINO_WIDTH), VS_F32);
    x = vs_transpose(vs_reshape(x, (VsShape){1, tokens, HEADS, HEAD_WIDTH}));
    return vs_reshape(x, (VsShape){HEADS, 1, tokens, HEAD_WIDTH});
}

static VsValue *attend(const char *prefix, VsValue *x)
{
    const int tokens = x->shape.h;
    VsValue *queries = heads(prefix, "attention.attention.query", x);
    VsValue *keys = heads(prefix, "attention.attention.key", x);
    VsValue *values = heads(prefix, "attention.attention.value", x);

    x = vs_softmax(vs_product(queries, FALSE, keys, TRUE), 1.0F / sqrtf(HEAD_WIDTH));
    x = vs_reshape(vs_product(x, FALSE, values, FALSE), (VsShape){1, HEADS, tokens, HEAD_WIDTH});
    return dense(prefix, "attention.output.dense", vs_reshape(vs_transpose(x), column_of(tokens)),
                 VS_DINO_WIDTH);
}

static VsValue *stored_tokens(VsGraph *graph, const char *block, const char *key, int count)
{
    g_autofree char *name = g_strconcat(block, ".embeddings.", key, NULL);

    return vs_graph_state(
        graph, name,
        (VsStateSpec){.shape = {count, 1, 1, VS_DINO_WIDTH}, .layout = VS_LAYOUT_TOKENS});
}

/* The class token, then the patches. */
static VsValue *embed(const char *block, VsValue *x, VsShape *grid)
{
    VsGraph *graph = x->graph;
    g_autofree char *layer = g_strconcat(block, ".embeddings.patch_embeddings.projection", NULL);
    VsValue *filter =
        vs_xavier_weight(graph, layer, (VsShape){VS_DINO_WIDTH, VS_DINO_PATCH, VS_DINO_PATCH, 3},
                         VS_LAYOUT_FILTER, 1.0F);
    VsValue *bias = vs_layer_vector(graph, layer, "bias", VS_DINO_WIDTH);
    VsValue *patches =
        vs_cast(vs_convolve(vs_imagenet_colors(x), filter, bias, VS_DINO_PATCH, 0), VS_F32);
    VsValue *learned =
        stored_tokens(graph, block, "position_embeddings", 1 + (LEARNED_SIDE * LEARNED_SIDE));
    VsValue *square =
        vs_view(learned, VS_DINO_WIDTH, (VsShape){1, LEARNED_SIDE, LEARNED_SIDE, VS_DINO_WIDTH});
    VsValue *places = vs_interpolate(square, patches->shape.w, patches->shape.h, VS_CUBIC);
    VsValue *first = stored_tokens(graph, block, "cls_token", 1);
    VsValue *tokens = vs_zeros(graph, column_of(1 + (places->shape.h * places->shape.w)), VS_F32);

    *grid = patches->shape;
    tokens = vs_add_at(tokens, vs_add(first, vs_view(learned, 0, first->shape)), 0);
    return vs_add_at(tokens, vs_add(patches, places), VS_DINO_WIDTH);
}

void vs_dino(const char *block, VsValue *x, VsValue *layers[VS_DINO_LAYERS])
{
    VsShape grid;

    g_assert(x->shape.n == 1);
    x = embed(block, x, &grid);
    for (int i = 0; i < VS_DINO_LAYERS; i++) {
        g_autofree char *prefix = g_strdup_printf("%s.encoder.layer.%d.", block, i);

        x = add_scaled(prefix, "layer_scale1", x, attend(prefix, norm(prefix, "norm1", x)));

        VsValue *wide = dense(prefix, "mlp.fc1", norm(prefix, "norm2", x), GROWTH * VS_DINO_WIDTH);

        x = add_scaled(prefix, "layer_scale2", x,
                       dense(prefix, "mlp.fc2", vs_gelu(wide), VS_DINO_WIDTH));
        layers[i] = vs_view(norm(block, ".layernorm", x), VS_DINO_WIDTH, grid);
    }
}
