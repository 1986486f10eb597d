/* PyTorch's files: a pickle of tensors, which are views of storages that are kept beside it. */
#include "engine/base/error.h"
#include "engine/media/pickle.h"
#include "engine/media/weight-formats.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n-lib.h>
#include <locale.h>

/* Views and compression let a file stand for more numbers than it has bytes, but not many more. */
enum { MAX_EXPANSION = 16, MAX_NESTING = 4 };

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct {
    GHashTable *storages; /* key to GBytes */
    gsize budget;         /* how many more numbers the file may claim */
} Contents;

static GHashTable *bytes_table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

typedef struct {
    const VsNumberType *type;
    const guint8 *start;
    int rank;
    gint64 dims[VS_TENSOR_MAX_RANK], strides[VS_TENSOR_MAX_RANK];
} View;

/* Fills `view` only if all of it lies inside its storage. */
static gboolean find_view(const VsPickleValue *tensor, Contents *contents, View *view)
{
    const VsPickleValue *storage = vs_pickle_item(tensor, 0, VS_PICKLE_STORAGE);
    const VsPickleValue *offset = vs_pickle_item(tensor, 1, VS_PICKLE_INTEGER);
    const VsPickleValue *shape = vs_pickle_item(tensor, 2, VS_PICKLE_LIST);
    const VsPickleValue *strides = vs_pickle_item(tensor, 3, VS_PICKLE_LIST);
    GBytes *bytes = storage ? g_hash_table_lookup(contents->storages, storage->text) : NULL;

    if (!bytes || !offset || offset->integer < 0 || !shape ||
        shape->items->len > VS_TENSOR_MAX_RANK)
        return FALSE;

    gsize count = 1, last = (gsize)offset->integer, reach;

    view->type = storage->type;
    view->rank = (int)shape->items->len;
    for (int axis = 0; axis < view->rank; axis++) {
        const VsPickleValue *dim = vs_pickle_item(shape, axis, VS_PICKLE_INTEGER);
        const VsPickleValue *stride = vs_pickle_item(strides, axis, VS_PICKLE_INTEGER);

        if (!dim || !stride || dim->integer < 0 || stride->integer < 0 ||
            !g_size_checked_mul(&count, count, dim->integer) ||
            !g_size_checked_mul(&reach, MAX(dim->integer, 1) - 1, stride->integer) ||
            !g_size_checked_add(&last, last, reach))
            return FALSE;
        view->dims[axis] = dim->integer;
        view->strides[axis] = stride->integer;
    }
    if (count == 0)
        return TRUE;
    if (count > contents->budget || last >= g_bytes_get_size(bytes) / view->type->size)
        return FALSE;
    contents->budget -= count;
    view->start =
        (const guint8 *)g_bytes_get_data(bytes, NULL) + offset->integer * view->type->size;
    return TRUE;
}

/* Returns the end of what it wrote. */
static float *gather(const View *view, int axis, const guint8 *start, float *floats)
{
    gsize count = view->rank ? (gsize)view->dims[axis] : 1;
    gsize stride = view->rank ? (gsize)view->strides[axis] : 1;

    if (axis + 1 >= view->rank) {
        view->type->convert(start, stride, count, floats);
        return floats + count;
    }
    for (gsize i = 0; i < count; i++)
        floats = gather(view, axis + 1, start + i * stride * view->type->size, floats);
    return floats;
}

typedef struct {
    const char *key;
    const VsPickleValue *dict;
} Candidate;

/* Collects the innermost dicts of tensors. An optimiser's lie under numbers, and are passed over.
 */
static void find_state_dicts(Candidate at, int depth, GHashTable *seen, GArray *found)
{
    guint before = found->len;
    gboolean has_tensor = FALSE;

    if (depth > MAX_NESTING || !g_hash_table_add(seen, (gpointer)at.dict))
        return;
    for (guint i = 0; i < at.dict->items->len; i += 2) {
        const VsPickleValue *key = vs_pickle_item(at.dict, i, VS_PICKLE_TEXT);
        const VsPickleValue *inner = vs_pickle_item(at.dict, i + 1, VS_PICKLE_DICT);

        if (key && inner)
            find_state_dicts((Candidate){key->text, inner}, depth + 1, seen, found);
        has_tensor |= key && vs_pickle_item(at.dict, i + 1, VS_PICKLE_TENSOR);
    }
    if (has_tensor && found->len == before)
        g_array_append_val(found, at);
}

static const VsPickleValue *choose_state_dict(const VsPickleValue *root, GError **error)
{
    static const char *const usual_keys[] = {"state_dict",
                                             "model",
                                             "model_state_dict",
                                             "generator",
                                             "generator_state_dict",
                                             "G",
                                             "netG",
                                             "net_G",
                                             "G_state_dict",
                                             "netG_state_dict",
                                             NULL};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(GString) keys = g_string_new(NULL);
    const VsPickleValue *chosen = NULL;
    int choices = 0;

    if (root->kind == VS_PICKLE_DICT)
        find_state_dicts((Candidate){"", root}, 0, seen, found);
    for (guint i = 0; i < found->len; i++) {
        Candidate candidate = g_array_index(found, Candidate, i);

        if (found->len == 1 || g_strv_contains(usual_keys, candidate.key)) {
            chosen = candidate.dict;
            choices++;
        }
        if (keys->len < 200)
            g_string_append_printf(keys, "%s%s", i ? ", " : "", candidate.key);
    }
    if (choices == 1)
        return chosen;
    if (found->len == 0)
        vs_fail(error, VS_ERROR_BAD_INPUT, _("The file holds no state dict"));
    else
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("The file holds several networks (%s). Save the one to use by itself"),
                keys->str);
    return NULL;
}

static gboolean take_tensors(const VsPickleValue *root, GHashTable *storages, gsize file_size,
                             VsTensorSet *set, GError **error)
{
    const VsPickleValue *dict = choose_state_dict(root, error);
    Contents contents = {storages, file_size * MAX_EXPANSION};

    for (guint i = 0; dict && i < dict->items->len; i += 2) {
        const VsPickleValue *key = vs_pickle_item(dict, i, VS_PICKLE_TEXT);
        const VsPickleValue *value = vs_pickle_item(dict, i + 1, VS_PICKLE_TENSOR);
        View view = {0};

        if (!key || !value)
            continue;
        if (!find_view(value, &contents, &view))
            return vs_weights_damaged(error, _("a tensor’s shape does not fit its data"));

        VsTensor *tensor = vs_tensor_set_add(set, key->text, view.rank, view.dims, error);

        if (!tensor)
            return FALSE;
        if (view.start)
            gather(&view, 0, view.start, tensor->data);
    }
    return dict != NULL;
}

static GBytes *read_entry(Archive *zip, gsize size, GError **error)
{
    /* Asking for one byte more reaches the entry's end, where its checksum is tested. */
    g_autofree guint8 *data = g_try_malloc(size + 1);

    if (!data)
        vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory to read the file"));
    else if (archive_read_data(zip, data, size + 1) != (la_ssize_t)size)
        vs_weights_damaged(error, _("a part of it fails its checksum"));
    else
        return g_bytes_new_take(g_steal_pointer(&data), size);
    return NULL;
}

/* Entries are NAME/data/KEY, which go to `storages`, and NAME/PART, which go to `parts`. */
static gboolean unzip(GBytes *file, GHashTable *parts, GHashTable *storages, GError **error)
{
    g_autoptr(Archive) zip = archive_read_new();
    gsize budget = g_bytes_get_size(file) * MAX_EXPANSION;
    struct archive_entry *entry;
    int status;

    archive_read_support_format_zip_seekable(zip);
    if (archive_read_open_memory(zip, g_bytes_get_data(file, NULL), g_bytes_get_size(file)))
        return vs_weights_damaged(error, _("it is cut short"));
    while ((status = archive_read_next_header(zip, &entry)) == ARCHIVE_OK) {
        const char *path = archive_entry_pathname(entry);
        const char *name = path ? strchr(path, '/') : NULL;
        gsize size = (gsize)archive_entry_size(entry);

        if (!name)
            continue;
        if (size > budget)
            break;
        budget -= size;

        GBytes *bytes = read_entry(zip, size, error);

        if (!bytes)
            return FALSE;
        if (g_str_has_prefix(name, "/data/"))
            g_hash_table_insert(storages, g_strdup(name + strlen("/data/")), bytes);
        else
            g_hash_table_insert(parts, g_strdup(name + 1), bytes);
    }
    return status == ARCHIVE_EOF || vs_weights_damaged(error, _("its ZIP directory is wrong"));
}

/* NAME is whatever the file was first called, and libarchive refuses a name that the locale cannot
 * spell. */
static gboolean unzip_in_any_locale(GBytes *file, GHashTable *parts, GHashTable *storages,
                                    GError **error)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t previous = uselocale(unicode);
    gboolean done = unzip(file, parts, storages, error);

    uselocale(previous);
    if (unicode)
        freelocale(unicode);
    return done;
}

gboolean vs_pth_decode_zip(GBytes *file, VsTensorSet *set, GError **error)
{
    g_autoptr(GHashTable) parts = bytes_table_new();
    g_autoptr(GHashTable) storages = bytes_table_new();

    if (!unzip_in_any_locale(file, parts, storages, error))
        return FALSE;

    GBytes *pickle = g_hash_table_lookup(parts, "data.pkl");
    GBytes *order = g_hash_table_lookup(parts, "byteorder");

    if (!pickle)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This ZIP file is not a PyTorch weight file"));
    if (order && g_bytes_get_size(order) == strlen("big"))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("Big-endian weight files are not supported"));

    g_auto(VsPickleReader) reader = vs_pickle_reader(pickle);
    const VsPickleValue *root = vs_pickle_read(&reader, error);

    return root && take_tensors(root, storages, g_bytes_get_size(file), set, error);
}

/* Each storage is a count and its numbers, whose size only the pickle tells. */
static gboolean read_storages(VsPickleReader *reader, const VsPickleValue *keys,
                              GHashTable *storages, GError **error)
{
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < reader->values->len; i++) {
        const VsPickleValue *value = reader->values->pdata[i];

        if (value->kind == VS_PICKLE_STORAGE)
            g_hash_table_insert(types, value->text, (gpointer)value->type);
    }
    for (guint i = 0; keys->items && i < keys->items->len; i++) {
        const VsPickleValue *key = vs_pickle_item(keys, i, VS_PICKLE_TEXT);
        const VsNumberType *type = key ? g_hash_table_lookup(types, key->text) : NULL;
        guint64 size;

        if (!type)
            return vs_weights_damaged(error, _("it holds data that belongs to no tensor"));

        const guint8 *data = vs_pickle_take(reader, sizeof size, error);

        if (!data)
            return FALSE;
        memcpy(&size, data, sizeof size);
        if (!g_uint64_checked_mul(&size, size, type->size))
            size = G_MAXUINT64;
        if (!(data = vs_pickle_take(reader, size, error)))
            return FALSE;
        g_hash_table_insert(storages, g_strdup(key->text), g_bytes_new_static(data, size));
    }
    return TRUE;
}

gboolean vs_pth_decode_legacy(GBytes *file, VsTensorSet *set, GError **error)
{
    enum { MAGIC, VERSION, SYSTEM, OBJECT, KEYS, PICKLES };
    g_auto(VsPickleReader) reader = vs_pickle_reader(file);
    g_autoptr(GHashTable) storages = bytes_table_new();
    const VsPickleValue *pickles[PICKLES];

    for (int i = MAGIC; i < PICKLES; i++)
        if (!(pickles[i] = vs_pickle_read(&reader, error)))
            return FALSE;
    return read_storages(&reader, pickles[KEYS], storages, error) &&
           take_tensors(pickles[OBJECT], storages, g_bytes_get_size(file), set, error);
}
