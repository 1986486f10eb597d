#include "engine/translate/translator.h"

#include "engine/base/error.h"
#include "engine/base/resize.h"
#include "engine/base/scale.h"
#include "engine/graph/program.h"
#include "engine/nets/model-file.h"
#include "engine/translate/bands.h"
#include "engine/translate/borrowed.h"

#include <glib/gi18n-lib.h>

/* A picture whose widest layer has more elements than the first goes in bands of the second. */
enum { MAX_WHOLE_ELEMENTS = 1 << 28, BAND_ELEMENTS = 1 << 26, BAND_MIN_ROWS = 64 };
/* Keeps the start of every band aligned as cuDNN needs it. */
enum { BAND_ROW_MULTIPLE = 16 };
/* The programs kept for other sizes than the latest stay within both. */
enum { MAX_PROGRAMS = 8, MAX_SPARE_BYTES = 512 << 20 };

typedef struct {
    VsSize size;
    VsProgram *program;
} Compiled;

struct VsTranslator {
    VsStore *store;
    gboolean owns_store;
    VsGenerator generator;
    VsSize scale;    /* zero for the picture's own */
    GQueue programs; /* Compiled, the latest used first */
    VsTranslator *first_stage;
};

static void compiled_free(gpointer data)
{
    vs_program_free(((Compiled *)data)->program);
    g_free(data);
}

VsTranslator *vs_translator_new(VsBackend *backend, const VsTensorSet *model, gboolean native,
                                GError **error)
{
    g_autoptr(VsTranslator) translator = g_new0(VsTranslator, 1);

    translator->store = vs_store_new(backend, 0);
    translator->owns_store = TRUE;
    if (!vs_model_import(translator->store, model, &translator->generator, &translator->scale,
                         error))
        return NULL;
    if (native)
        translator->scale = (VsSize){0, 0};
    if (vs_generator_stage_count(&translator->generator) > 1) {
        const VsGenerator stage = vs_generator_stage(&translator->generator, 0);

        translator->first_stage =
            vs_translator_new_on(translator->store, &stage, translator->scale);
    }
    return g_steal_pointer(&translator);
}

VsTranslator *vs_translator_new_on(VsStore *store, const VsGenerator *generator, VsSize scale)
{
    VsTranslator *translator = g_new(VsTranslator, 1);

    *translator = (VsTranslator){.store = store, .generator = *generator, .scale = scale};
    return translator;
}

VsTranslator *vs_translator_first_stage(const VsTranslator *translator)
{
    return translator->first_stage;
}

void vs_translator_free(VsTranslator *translator)
{
    g_clear_pointer(&translator->first_stage, vs_translator_free);
    g_queue_clear_full(&translator->programs, compiled_free);
    if (translator->owns_store)
        vs_store_free(translator->store);
    g_free(translator);
}

static void drop_spare_programs(VsTranslator *translator)
{
    gsize bytes = 0;
    guint kept = 0;

    for (const GList *link = translator->programs.head; link && kept + 1 < MAX_PROGRAMS;
         link = link->next, kept++) {
        bytes += vs_program_arena_bytes(((const Compiled *)link->data)->program);
        if (bytes > MAX_SPARE_BYTES)
            break;
    }
    while (translator->programs.length > kept)
        compiled_free(g_queue_pop_tail(&translator->programs));
}

static VsProgram *compile(VsTranslator *translator, VsSize size, GError **error)
{
    const gint64 row = (gint64)size.width * 2 * translator->generator.layout.width;
    const int band = (int)MAX(BAND_MIN_ROWS, BAND_ELEMENTS / row);
    const int rows =
        row * size.height <= MAX_WHOLE_ELEMENTS ? size.height : band - (band % BAND_ROW_MULTIPLE);
    g_autoptr(VsGraph) graph = vs_graph_new(translator->store, VS_OPTIMIZE_ALL);
    VsValue *pixels = vs_graph_input(graph, "in", (VsShape){1, size.height, size.width, 1}, VS_I32);
    VsValue *input = vs_decode_colors(pixels, vs_graph_input(graph, "flags", VS_SCALAR, VS_I32));

    vs_graph_output(graph, "out", vs_translate_in_bands(&translator->generator, input, rows));
    return vs_program_compile(graph, error);
}

static VsProgram *program_for(VsTranslator *translator, VsSize size, GError **error)
{
    for (GList *link = translator->programs.head; link; link = link->next) {
        const Compiled *compiled = link->data;

        if (compiled->size.width == size.width && compiled->size.height == size.height) {
            g_queue_unlink(&translator->programs, link);
            g_queue_push_head_link(&translator->programs, link);
            return compiled->program;
        }
    }
    drop_spare_programs(translator);

    const Compiled compiled = {size, compile(translator, size, error)};

    if (compiled.program)
        g_queue_push_head(&translator->programs, g_memdup2(&compiled, sizeof compiled));
    return compiled.program;
}

static int valid_side(int side)
{
    return MAX(2 * VS_GENERATOR_SHRINKS, (int)vs_round_up((gsize)side, VS_GENERATOR_SHRINKS));
}

/* Repeats the last row and column up to `size`, so that no pixel moves. */
static void write_padded(const VsImage *image, VsSize size, guint32 *pixels)
{
    for (int y = 0; y < size.height; y++, pixels += size.width) {
        const guint8 *color = image->pixels + ((gsize)MIN(y, image->height - 1) * image->width * 3);

        for (int x = 0; x < image->width; x++, color += 3)
            pixels[x] = (guint32)(color[0] | (color[1] << 8) | (color[2] << 16));
        for (int x = image->width; x < size.width; x++)
            pixels[x] = pixels[x - 1];
    }
}

static gboolean read_cropped(const float *values, VsSize size, VsImage *image, GError **error)
{
    const gsize length = 3 * (gsize)image->width;
    int broken = 0;

    for (int y = 0; y < image->height; y++, values += 3 * (gsize)size.width) {
        guint8 *row = image->pixels + (y * length);

        for (gsize i = 0; i < length; i++) {
            row[i] = vs_value_to_level(values[i]);
            broken |= isnan(values[i]);
        }
    }
    return !broken ||
           vs_fail(error, VS_ERROR_BAD_INPUT, _("The model gives values that are not finite"));
}

VsImage *vs_translator_run_at_scale(VsTranslator *translator, const VsImage *scaled, GError **error)
{
    const VsSize size = {valid_side(scaled->width), valid_side(scaled->height)};
    VsProgram *program = program_for(translator, size, error);
    g_autoptr(VsImage) result = program ? vs_image_new(scaled->width, scaled->height, error) : NULL;

    if (!result)
        return NULL;
    write_padded(scaled, size, vs_program_input(program, "in"));
    if (!vs_program_run(program, error) ||
        !read_cropped(vs_program_output(program, "out"), size, result, error))
        return NULL;
    return g_steal_pointer(&result);
}

VsImage *vs_translator_to_scale(const VsTranslator *translator, const VsImage *image,
                                GError **error)
{
    if (translator->scale.width == 0)
        return vs_image_ref((VsImage *)image);

    const VsSize cover = vs_size_covering((VsSize){image->width, image->height}, translator->scale);

    return vs_image_resize(
        image, NULL, (VsSize){valid_side(cover.width - 1), valid_side(cover.height - 1)}, error);
}

VsImage *vs_translator_from_scale(const VsImage *translated, const VsImage *image, GError **error)
{
    if (translated->width == image->width && translated->height == image->height)
        return vs_image_ref((VsImage *)translated);
    return vs_image_resize(translated, NULL, (VsSize){image->width, image->height}, error);
}

VsImage *vs_translator_run(VsTranslator *translator, const VsImage *image, GError **error)
{
    g_autoptr(VsImage) scaled = vs_translator_to_scale(translator, image, error);
    g_autoptr(VsImage) translated =
        scaled ? vs_translator_run_at_scale(translator, scaled, error) : NULL;

    return translated ? vs_translator_from_scale(translated, image, error) : NULL;
}
