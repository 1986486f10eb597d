/* Each norm takes a pass of its own over all bands, which repeats the layers before it. That is
 * about half as much arithmetic again, and no full-size layer is ever stored. */
#include "engine/translate/bands.h"

/* Neither the encoder nor the decoder sees further than this many rows. */
enum { MARGIN = 16 };

typedef struct {
    const VsGenerator *generator;
    int height, rows; /* of the picture and of a band */
    VsValue *moments[VS_MAX_LAYERS];
} Bands;

/* The rows of `x` that show rows [first, end) of the `height` that it shows in all. */
static VsValue *rows_of(VsValue *x, int first, int end, int height)
{
    const int shrunk = height / x->shape.h;
    const VsShape shape = {1, (end - first) / shrunk, x->shape.w, x->shape.c};

    return vs_view(x, (gint64)(first / shrunk) * shape.w * shape.c, shape);
}

/* The layers from `first` up to `end`. Given `width`, returns not their result but its moments by
 * runs, and sets `width` to the result's. */
static VsValue *pass(const Bands *bands, VsValue *input, int first, int end, int *width)
{
    VsValue *whole = NULL;
    gint64 filled = 0;

    for (int top = 0; top < bands->height; top += bands->rows) {
        const int bottom = MIN(top + bands->rows, bands->height);
        const int low = MAX(top - MARGIN, 0);
        const int high = MIN(bottom + MARGIN, bands->height);
        VsValue *x = rows_of(input, low, high, bands->height);

        for (int index = first; index < end; index++) {
            x = bands->moments[index] ? vs_normalize(x, bands->moments[index])
                                      : vs_generator_layer(bands->generator, index, x);
        }
        x = rows_of(x, top - low, bottom - low, high - low);
        if (width) {
            *width = x->shape.w;
            x = vs_run_moments(x);
        }
        if (!whole) {
            const int height = x->shape.h * bands->height / (bottom - top);

            whole = vs_zeros(x->graph, (VsShape){1, height, x->shape.w, x->shape.c}, x->type);
        }
        whole = vs_add_at(whole, x, filled);
        filled += (gint64)vs_shape_count(x->shape);
    }
    return whole;
}

static VsValue *run_in_bands(Bands *bands, VsValue *input, int first, int end)
{
    for (int index = first; index < end; index++) {
        if (bands->generator->layers[index].kind == VS_LAYER_NORM &&
            bands->generator->layout.norm == VS_NORM_INSTANCE) {
            int width = 0;
            VsValue *runs = pass(bands, input, first, index, &width);

            bands->moments[index] = vs_moments(runs, width);
        }
    }
    return pass(bands, input, first, end, NULL);
}

VsValue *vs_translate_in_bands(const VsGenerator *generator, VsValue *picture, int rows)
{
    const int decoder = generator->first_block + generator->layout.blocks;
    Bands bands = {.generator = generator, .height = picture->shape.h, .rows = rows};

    g_assert(picture->shape.n == 1 && rows > 0 && rows % VS_GENERATOR_SHRINKS == 0);
    if (rows >= picture->shape.h)
        return vs_generator_layers(generator, 0, generator->count, picture);

    VsValue *x = run_in_bands(&bands, picture, 0, generator->first_block);

    x = vs_generator_layers(generator, generator->first_block, decoder, x);
    return run_in_bands(&bands, x, decoder, generator->count);
}
