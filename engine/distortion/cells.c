#include "engine/distortion/cells.h"

#include "engine/base/scale.h"
#include "engine/nets/dino.h"
#include "engine/nets/normed.h"

#define BLOCK "dino"

enum { PIXELS = 448 * 252, MIDDLE_LAYER = 5 };

VsSize vs_features_size(VsSize frame)
{
    return vs_size_shaped_like(frame, PIXELS, VS_DINO_PATCH);
}

VsValue *vs_observe_features(VsValue *picture, const VsTensorSet *weights, GError **error)
{
    VsValue *layers[VS_DINO_LAYERS];

    vs_dino(BLOCK, picture, layers);
    if (!vs_normed_load(picture->graph->store, BLOCK, "", weights, error))
        return NULL;
    return vs_join(layers[MIDDLE_LAYER], layers[VS_DINO_LAYERS - 1]);
}

void vs_cells_relabel(VsCells *picture, const VsMask *labels)
{
    VsPlanes *shares = picture->shares;
    const float part = (float)vs_planes_pixels(shares) / (float)(labels->width * labels->height);

    memset(shares->values, 0, vs_planes_pixels(shares) * shares->depth * sizeof(float));
    for (int y = 0; y < labels->height; y++) {
        const int row = y * shares->height / labels->height;

        for (int x = 0; x < labels->width; x++) {
            const guint32 class = labels->values[(y * labels->width) + x];
            const gsize cell = (row * shares->width) + (x * shares->width / labels->width);

            if (class < (guint32)shares->depth)
                shares->values[(cell * shares->depth) + class] += part;
        }
    }
}

VsCells *vs_cells_new(const VsPlanes *features, const VsMask *labels, int classes, int fold)
{
    const gsize cells = vs_planes_pixels(features);
    const gsize depth = features->depth;
    VsCells *picture = g_new(VsCells, 1);

    *picture = (VsCells){
        .size = vs_planes_size(features),
        .depth = features->depth,
        .levels = g_new(gint8, cells * depth),
        .steps = g_new(float, cells),
        .shares = vs_planes_new(vs_planes_size(features), classes),
        .fold = fold,
    };
    for (gsize cell = 0; cell < cells; cell++) {
        const float *values = features->values + (cell * depth);
        float largest = G_MINFLOAT * G_MAXINT8;

        for (gsize c = 0; c < depth; c++)
            largest = MAX(largest, fabsf(values[c]));
        picture->steps[cell] = largest / G_MAXINT8;
        for (gsize c = 0; c < depth; c++) {
            const float level = values[c] / picture->steps[cell];

            picture->levels[(cell * depth) + c] = (gint8)((int)(level + 128.5F) - 128);
        }
    }
    vs_cells_relabel(picture, labels);
    return picture;
}

void vs_cells_free(VsCells *picture)
{
    if (!picture)
        return;
    vs_planes_free(picture->shares);
    g_free(picture->steps);
    g_free(picture->levels);
    g_free(picture);
}
