#include "app/distortion/openings.h"

#include "engine/distortion/openings.h"

#include <glib/gi18n-lib.h>

VsNumbering *vs_openings_numbering(const VsProjectSnapshot *snapshot)
{
    static const VsClass classes[VS_LUMEN_CLASSES] = {
        {.value = VS_LUMEN_WALL, .name = (char *)N_("wall"), .color = 0xe69f00},
        {.value = VS_LUMEN_OPENING, .name = (char *)N_("opening"), .color = 0x56b4e9},
        {.value = VS_LUMEN_MOVED, .name = (char *)N_("moved opening"), .color = 0xcc79a7},
    };
    VsNumbering *numbering = g_new(VsNumbering, 1);

    *numbering =
        (VsNumbering){.classes = g_ptr_array_new_with_free_func((GDestroyNotify)vs_class_free),
                      .numbered = g_hash_table_new(NULL, NULL),
                      .snapshot = snapshot,
                      .of_openings = TRUE};
    for (int i = 0; i < VS_LUMEN_CLASSES; i++) {
        VsClass *class = g_memdup2(&classes[i], sizeof *class);

        class->name = g_strdup(_(classes[i].name));
        class->named = TRUE;
        g_ptr_array_add(numbering->classes, class);
    }
    return numbering;
}

const char *vs_openings_sentence(guint8 label, guint8 looks)
{
    if (looks == VS_LUMEN_MOVED)
        return label == VS_LUMEN_OPENING ? _("an opening moved from here")
                                         : _("an opening moved to here");
    if (label == VS_LUMEN_OPENING)
        return looks == label ? _("the openings are kept") : _("an opening vanished");
    return looks == label ? _("the wall is kept") : _("an opening appeared");
}

VsDistortion *vs_openings_judge(VsTranslations *translations, const VsFrame *frame, GError **error)
{
    g_autoptr(VsImage) source = vs_frame_read_image(frame, error);
    g_autoptr(VsImage) translation =
        source ? vs_translations_read(translations, frame, source, error) : NULL;

    return translation ? vs_compare_openings(source, frame->view, translation, error) : NULL;
}
