#include "app/project/text-file.h"

#include "engine/base/error.h"
#include "engine/base/file.h"

#include <glib/gi18n-lib.h>

static const char *encoding_of(const char *bytes, gsize size)
{
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return "UTF-16";
    return g_utf8_validate_len(bytes, size, NULL) ? "UTF-8" : "WINDOWS-1252";
}

char *vs_text_file_read(const char *path, guint64 limit, GError **error)
{
    g_autoptr(GBytes) file = vs_file_read(path, limit, error);
    gsize size = 0, length = 0;

    if (!file)
        return NULL;

    const char *bytes = g_bytes_get_size(file) ? g_bytes_get_data(file, &size) : "";
    g_autofree char *text =
        g_convert(bytes, (gssize)size, "UTF-8", encoding_of(bytes, size), NULL, &length, NULL);

    if (!text || strlen(text) != length) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("It is not a text file. From a spreadsheet, save it as CSV"));
        vs_file_blame(path, error);
        return NULL;
    }

    char *end = text;

    for (const char *next = text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0); *next; next++)
        if (next[0] != '\r' || next[1] != '\n')
            *end++ = (char)(*next == '\r' ? '\n' : *next);
    *end = '\0';
    return g_steal_pointer(&text);
}
