#include "engine/media/weights.h"

#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/weight-formats.h"

#include <glib/gi18n-lib.h>

#define MAX_FILE_SIZE ((guint64)4 << 30)

gboolean vs_weights_damaged(GError **error, const char *how)
{
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("The weight file is damaged (%s)"), how);
}

static gboolean has_at(GBytes *file, gsize offset, const char *text)
{
    const void *part = g_bytes_get_region(file, 1, offset, strlen(text));

    return part && memcmp(part, text, strlen(text)) == 0;
}

static gboolean decode(GBytes *file, VsTensorSet *set, GError **error)
{
    static const char legacy_magic[] = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

    if (has_at(file, 0, "PK\3\4"))
        return vs_pth_decode_zip(file, set, error);
    /* From protocol 4 on, nine bytes of framing come first. */
    if (has_at(file, 2, legacy_magic) || has_at(file, 11, legacy_magic))
        return vs_pth_decode_legacy(file, set, error);
    if (has_at(file, 8, "{"))
        return vs_safetensors_decode(file, set, error);
    if (has_at(file, 0, "version https://git-lfs"))
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("This is a Git LFS pointer. Fetch the weights with “git lfs pull”"));
    return vs_fail(error, VS_ERROR_BAD_INPUT, "%s",
                   g_bytes_get_size(file) ? _("This is not a safetensors or PyTorch weight file")
                                          : _("The file is empty"));
}

VsTensorSet *vs_weights_read(const char *path, GError **error)
{
    g_autoptr(GBytes) file = vs_file_read(path, MAX_FILE_SIZE, error);

    if (!file)
        return NULL;

    g_autoptr(VsTensorSet) set = vs_tensor_set_new();

    if (decode(file, set, error))
        return g_steal_pointer(&set);
    vs_file_blame(path, error);
    return NULL;
}
