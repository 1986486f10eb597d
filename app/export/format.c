#include "app/export/format.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

const VsExportFormat *const vs_export_formats[] = {
    &vs_folder_format, &vs_coco_format, &vs_voc_format, &vs_yolo_format,
    &vs_nnunet_format, &vs_cvat_format, NULL,
};

const VsExportFormat *vs_export_format_find(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (const VsExportFormat *const *format = vs_export_formats; *format; format++) {
        if (g_ascii_strcasecmp(name, (*format)->name) == 0)
            return *format;
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*format)->name);
    }
    vs_fail(error, VS_ERROR_INVALID_SETTING, _("“%s” is not a format. The formats are: %s"),
            vs_file_label(name), names->str);
    return NULL;
}
