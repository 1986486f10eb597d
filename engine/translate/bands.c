/* Each norm takes a pass of its own over all bands, which repeats the layers before it. That is
 * about half as much arithmetic again, and no full-size layer is ever stored. */
#include "engine/translate/bands.h"

/* Neither the encoder nor the decoder sees further than the first, in rows of the picture, nor a
 * residual block than the second. */
enum { MARGIN = 16, BLOCK_MARGIN = 2 * VS_GENERATOR_SHRINKS };

/* Rows [top, bottom) of the picture, and [low, high) with their margins. */
typedef struct {
    int top, bottom, low, high;
} Band;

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

static Band band_at(const Bands *bands, int top, int margin)
{
    const int bottom = MIN(top + bands->rows, bands->height);

    return (Band){top, bottom, MAX(top - margin, 0), MIN(bottom + margin, bands->height)};
}

static VsValue *without_margins(VsValue *x, Band band)
{
    return rows_of(x, band.top - band.low, band.bottom - band.low, band.high - band.low);
}

/* Adds `part` to the band's rows of `whole`, which starts as zeros if it is NULL. */
static VsValue *add_band(const Bands *bands, VsValue *whole, VsValue *part, Band band)
{
    const VsShape shape = part->shape;
    const int shrunk = (band.bottom - band.top) / shape.h;

    if (!whole)
        whole = vs_zeros(part->graph, (VsShape){1, bands->height / shrunk, shape.w, shape.c},
                         part->type);
    return vs_add_at(whole, part, (gint64)(band.top / shrunk) * shape.w * shape.c);
}

/* The layers from `first` up to `end`. Given `width`, returns not their result but its moments by
 * runs, and sets `width` to the result's. */
static VsValue *pass(const Bands *bands, VsValue *input, int first, int end, int *width)
{
    VsValue *whole = NULL;

    for (int top = 0; top < bands->height; top += bands->rows) {
        const Band band = band_at(bands, top, MARGIN);
        VsValue *x = rows_of(input, band.low, band.high, bands->height);

        for (int index = first; index < end; index++) {
            x = bands->moments[index] ? vs_normalize(x, bands->moments[index])
                                      : vs_generator_layer(bands->generator, index, x);
        }
        x = without_margins(x, band);
        if (width) {
            *width = x->shape.w;
            x = vs_run_moments(x);
        }
        whole = add_band(bands, whole, x, band);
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

/* Each band's result takes the place of its input, so two maps are held rather than three. */
static VsValue *run_block(const Bands *bands, int index, VsValue *x)
{
    const VsGenerator *generator = bands->generator;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    for (int top = 0; top < bands->height; top += bands->rows) {
        const Band band = band_at(bands, top, BLOCK_MARGIN);

        g_ptr_array_add(parts, rows_of(x, band.low, band.high, bands->height));
    }
    for (int half = 0; half < 2; half++) {
        VsValue *runs = NULL;

        for (guint i = 0; i < parts->len; i++) {
            const Band band = band_at(bands, (int)i * bands->rows, BLOCK_MARGIN);

            parts->pdata[i] = vs_generator_block_convolve(generator, index, half, parts->pdata[i]);
            runs =
                add_band(bands, runs, vs_run_moments(without_margins(parts->pdata[i], band)), band);
        }

        VsValue *moments = vs_moments(runs, x->shape.w);

        for (guint i = 0; i < parts->len; i++) {
            parts->pdata[i] =
                generator->layout.norm == VS_NORM_INSTANCE
                    ? vs_normalize(parts->pdata[i], moments)
                    : vs_generator_block_normalize(generator, index, half, parts->pdata[i]);
        }
    }
    for (guint i = 0; i < parts->len; i++) {
        const Band band = band_at(bands, (int)i * bands->rows, BLOCK_MARGIN);

        x = add_band(bands, x, without_margins(parts->pdata[i], band), band);
    }
    return x;
}

static VsValue *run_stage(const VsGenerator *generator, VsValue *picture, int rows)
{
    const int decoder = generator->first_block + generator->layout.blocks;
    Bands bands = {.generator = generator, .height = picture->shape.h, .rows = rows};
    VsValue *x = run_in_bands(&bands, picture, 0, generator->first_block);

    for (int index = generator->first_block; index < decoder; index++)
        x = run_block(&bands, index, x);
    return run_in_bands(&bands, x, decoder, generator->count);
}

VsValue *vs_translate_in_bands(const VsGenerator *generator, VsValue *picture, int rows)
{
    g_assert(picture->shape.n == 1 && rows > 0 && rows % VS_GENERATOR_SHRINKS == 0);
    if (rows >= picture->shape.h)
        return vs_generate(generator, picture);
    for (int i = 0; i < vs_generator_stage_count(generator); i++) {
        const VsGenerator stage = vs_generator_stage(generator, i);

        picture = run_stage(&stage, picture, rows);
    }
    return picture;
}
