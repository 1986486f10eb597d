#include "engine/media/pth-write.h"

#include "engine/base/file.h"
#include "engine/media/zip-write.h"

#include <math.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* The opcodes of pickle's protocol 2. */
#define PROTOCOL "\x80\x02"
#define MARK "("
#define TUPLE "t"
#define CALL "R"
#define PERSISTENT_ID "Q"
#define FALSE_VALUE "\x89"
#define SET_ITEMS "u"
#define STOP "."
#define GLOBAL(module, name) "c" module "\n" name "\n"
#define NEW_ORDERED_DICT GLOBAL("collections", "OrderedDict") ")" CALL

static void put_number(GString *pickle, char opcode, gint64 number)
{
    const gint32 bytes = (gint32)number;

    g_string_append_c(pickle, opcode);
    g_string_append_len(pickle, (const char *)&bytes, sizeof bytes);
}

static void put_integer(GString *pickle, gint64 number)
{
    put_number(pickle, 'J', number);
}

static void put_text(GString *pickle, const char *text)
{
    put_number(pickle, 'X', (gint64)strlen(text));
    g_string_append(pickle, text);
}

/* The one tensor of a network that PyTorch does not keep as floats. */
static gboolean is_counter(const VsTensor *tensor)
{
    return g_str_has_suffix(tensor->name, ".num_batches_tracked") && tensor->count == 1;
}

static void put_tensor(GString *pickle, const VsTensor *tensor, const char *key)
{
    gint64 stride = (gint64)tensor->count;

    g_string_append(pickle, GLOBAL("torch._utils", "_rebuild_tensor_v2") MARK MARK);
    put_text(pickle, "storage");
    g_string_append(pickle, is_counter(tensor) ? GLOBAL("torch", "LongStorage")
                                               : GLOBAL("torch", "FloatStorage"));
    put_text(pickle, key);
    put_text(pickle, "cpu");
    put_integer(pickle, (gint64)tensor->count);
    g_string_append(pickle, TUPLE PERSISTENT_ID);
    put_integer(pickle, 0);
    g_string_append(pickle, MARK);
    for (int i = 0; i < tensor->rank; i++)
        put_integer(pickle, tensor->dims[i]);
    g_string_append(pickle, TUPLE MARK);
    for (int i = 0; i < tensor->rank; i++) {
        stride /= MAX(tensor->dims[i], 1);
        put_integer(pickle, stride);
    }
    g_string_append(pickle, TUPLE FALSE_VALUE NEW_ORDERED_DICT TUPLE CALL);
}

static gboolean add_index(VsZip *zip, const VsTensorSet *set, GError **error)
{
    g_autoptr(GString) pickle = g_string_new(PROTOCOL NEW_ORDERED_DICT MARK);

    for (guint i = 0; i < set->tensors->len; i++) {
        const VsTensor *tensor = set->tensors->pdata[i];
        g_autofree char *key = g_strdup_printf("%u", i);

        put_text(pickle, tensor->name);
        put_tensor(pickle, tensor, key);
    }
    g_string_append(pickle, SET_ITEMS STOP);
    return vs_zip_add(zip, "archive/data.pkl", pickle->str, pickle->len, error);
}

static gboolean add_storage(VsZip *zip, const VsTensor *tensor, guint key, GError **error)
{
    g_autofree char *name = g_strdup_printf("archive/data/%u", key);

    if (is_counter(tensor))
        return vs_zip_add(zip, name, &(gint64){llroundf(tensor->data[0])}, sizeof(gint64), error);
    return vs_zip_add(zip, name, tensor->data, tensor->count * sizeof(float), error);
}

gboolean vs_pth_write(const VsTensorSet *set, const char *path, GError **error)
{
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(VsZip) zip = vs_zip_new(file);
    gboolean done = add_index(zip, set, error) &&
                    vs_zip_add(zip, "archive/byteorder", "little", strlen("little"), error);

    for (guint i = 0; done && i < set->tensors->len; i++)
        done = add_storage(zip, set->tensors->pdata[i], i, error);
    return done && vs_zip_add(zip, "archive/version", "3\n", 2, error) &&
           vs_zip_finish(zip, error) && vs_file_write(path, file->str, file->len, error);
}
