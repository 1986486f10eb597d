#include "app/project/text-file.h"

#include "app/datasets/text.h"
#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

char *vs_text_file_read(const char *path, guint64 limit, GError **error)
{
    g_autoptr(GBytes) file = vs_file_read(path, limit, error);
    char *text = file ? vs_span_decode(vs_span_of(file)) : NULL;

    if (file && !text) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("It is not a text file. From a spreadsheet, save it as CSV"));
        vs_file_blame(path, error);
    }
    return text;
}
