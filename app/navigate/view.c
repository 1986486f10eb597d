#include "app/navigate/view.h"

#include "engine/base/resize.h"

VsImage *vs_translate_view(VsTranslations *translations, const VsImage *image, VsBox view,
                           GError **error)
{
    const gsize row = (gsize)view.width * 3;
    g_autoptr(VsImage) part = vs_image_resize(image, &view, vs_box_size(view), error);
    g_autoptr(VsImage) result = part ? vs_translations_read(translations, NULL, part, error) : NULL;
    VsImage *whole = result ? vs_image_new(image->width, image->height, error) : NULL;

    for (gsize y = 0; whole && y < (gsize)view.height; y++)
        memcpy(whole->pixels + ((((view.y + y) * whole->width) + view.x) * 3),
               result->pixels + (y * row), row);
    return whole;
}

VsBox vs_box_rescaled(VsBox box, VsSize from, VsSize to)
{
    const int left = (int)((gint64)box.x * to.width / from.width);
    const int top = (int)((gint64)box.y * to.height / from.height);
    const int right = (int)((gint64)(box.x + box.width) * to.width / from.width);
    const int bottom = (int)((gint64)(box.y + box.height) * to.height / from.height);

    return (VsBox){left, top, MAX(right - left, 1), MAX(bottom - top, 1)};
}
