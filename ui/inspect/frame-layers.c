#include "ui/inspect/frame-layers.h"

#include "ui/pictures/texture.h"

static GPtrArray *find_classes(const VsMask *mask, const VsDataset *dataset)
{
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (gsize i = 0; i < (gsize)mask->width * mask->height; i++)
        if (i == 0 || mask->values[i] != mask->values[i - 1])
            g_hash_table_add(values, GUINT_TO_POINTER(mask->values[i]));

    GPtrArray *classes = g_ptr_array_new();
    for (guint i = 0; i < dataset->classes->len; i++) {
        VsClass *class = g_ptr_array_index(dataset->classes, i);
        if (!class->ignored && g_hash_table_contains(values, GUINT_TO_POINTER(class->value)))
            g_ptr_array_add(classes, class);
    }
    return classes;
}

gboolean vs_frame_layers_read(gpointer request, GError **error)
{
    VsFrameLayers *layers = request;
    const VsFrame *frame = layers->item->frame;
    layers->image = vs_frame_read_image(frame, error);
    if (!layers->image)
        return FALSE;
    layers->picture = vs_texture_from_image(layers->image);
    if (!frame->mask_path)
        return TRUE;
    layers->mask = vs_frame_read_mask(frame, NULL, error);
    if (!layers->mask)
        return FALSE;
    layers->classes = find_classes(layers->mask, frame->dataset);
    for (int style = 0; style < VS_OVERLAY_COUNT; style++)
        layers->overlays[style] = vs_overlay_render(layers->mask, frame->dataset, style);
    return TRUE;
}

void vs_frame_layers_clear(gpointer request)
{
    VsFrameLayers *layers = request;
    g_clear_object(&layers->item);
    g_clear_pointer(&layers->image, vs_image_unref);
    g_clear_object(&layers->picture);
    g_clear_pointer(&layers->mask, vs_mask_unref);
    g_clear_pointer(&layers->classes, g_ptr_array_unref);
    for (int style = 0; style < VS_OVERLAY_COUNT; style++)
        g_clear_object(&layers->overlays[style]);
}
