/* A real frame is translated and measured inside its field of view, where the runs learnt. */
#pragma once

#include "app/jobs/translations.h"

/* The translation of that part of `image`, in its place, with black around it. They are not
 * another tool's. */
VsImage *vs_translate_view(VsTranslations *translations, const VsImage *image, VsBox view,
                           GError **error);
/* The same with vs_translations_clean(). */
VsImage *vs_clean_in_view(VsTranslations *translations, const VsImage *image, VsBox view,
                          GError **error);
/* The same part of a picture of another size. */
VsBox vs_box_rescaled(VsBox box, VsSize from, VsSize to);

static inline VsSize vs_box_size(VsBox box)
{
    return (VsSize){box.width, box.height};
}
