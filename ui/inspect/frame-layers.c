#include "ui/inspect/frame-layers.h"

#include "ui/pictures/texture.h"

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
    for (int style = 0; layers->mask && style < VS_OVERLAY_COUNT; style++)
        layers->overlays[style] = vs_overlay_render(layers->mask, frame->dataset, style);
    return layers->mask != NULL;
}

void vs_frame_layers_clear(gpointer request)
{
    VsFrameLayers *layers = request;
    g_clear_object(&layers->item);
    g_clear_pointer(&layers->image, vs_image_unref);
    g_clear_object(&layers->picture);
    g_clear_pointer(&layers->mask, vs_mask_unref);
    for (int style = 0; style < VS_OVERLAY_COUNT; style++)
        g_clear_object(&layers->overlays[style]);
}
