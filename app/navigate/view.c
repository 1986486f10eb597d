#include "app/navigate/view.h"

#include "engine/base/resize.h"

/* Takes `part`, which may be NULL. */
static VsImage *put_back(VsImage *part, VsBox view, const VsImage *image, GError **error)
{
    const gsize row = (gsize)view.width * 3;
    g_autoptr(VsImage) result = part;
    VsImage *whole = result ? vs_image_new(image->width, image->height, error) : NULL;

    for (gsize y = 0; whole && y < (gsize)view.height; y++)
        memcpy(whole->pixels + ((((view.y + y) * whole->width) + view.x) * 3),
               result->pixels + (y * row), row);
    return whole;
}

VsImage *vs_translate_view(VsTranslations *translations, const VsImage *image, VsBox view,
                           GError **error)
{
    g_autoptr(VsImage) part = vs_image_resize(image, &view, vs_box_size(view), error);

    return part
               ? put_back(vs_translations_read(translations, NULL, part, error), view, image, error)
               : NULL;
}

VsImage *vs_clean_in_view(VsTranslations *translations, const VsImage *image, VsBox view,
                          GError **error)
{
    g_autoptr(VsImage) part = vs_image_resize(image, &view, vs_box_size(view), error);

    return part ? put_back(vs_translations_clean(translations, part, error), view, image, error)
                : NULL;
}

VsBox vs_box_rescaled(VsBox box, VsSize from, VsSize to)
{
    const int left = (int)((gint64)box.x * to.width / from.width);
    const int top = (int)((gint64)box.y * to.height / from.height);
    const int right = (int)((gint64)(box.x + box.width) * to.width / from.width);
    const int bottom = (int)((gint64)(box.y + box.height) * to.height / from.height);

    return (VsBox){left, top, MAX(right - left, 1), MAX(bottom - top, 1)};
}
