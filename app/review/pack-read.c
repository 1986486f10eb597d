#include "app/datasets/text.h"
#include "app/project/document.h"
#include "app/review/pack-reply.h"
#include "app/review/pack.h"
#include "engine/base/error.h"
#include "engine/base/file.h"
#include "engine/media/raster.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n-lib.h>

enum {
    MOST_ENTRIES = 4 * VS_REVIEW_MOST_ITEMS,
    MOST_INDEX_BYTES = 16 << 20,
    MOST_EXPANSION = 20, /* a pack is not compressed, but someone may have zipped it anew */
    MOST_CLASSES = 255,
};

typedef struct archive Unzipper;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unzipper, archive_read_free)

static gboolean damaged(GError **error, const char *cause)
{
    return vs_fail(error, VS_ERROR_BAD_INPUT, _("The pack is damaged: %s"), cause);
}

static gboolean leads_outside(struct archive_entry *entry, const char *name)
{
    g_auto(GStrv) steps = g_strsplit_set(name, "/\\", -1);

    return (*name && (strchr("/\\", name[0]) || name[1] == ':')) ||
           g_strv_contains((const char *const *)steps, "..") ||
           archive_entry_filetype(entry) == AE_IFLNK;
}

static gboolean take_entry(Unzipper *zip, struct archive_entry *entry, gsize *budget,
                           GHashTable *entries, GError **error)
{
    const char *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
    const guint64 size = (guint64)archive_entry_size(entry);

    if (leads_outside(entry, name))
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("The path “%s” leads outside the pack"),
                       vs_file_label(name));
    if (size > *budget || g_hash_table_size(entries) == MOST_ENTRIES)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("It would unpack to far more than a pack of this size can hold"));
    if (g_hash_table_contains(entries, name))
        return damaged(error, _("two of its files have one name"));
    *budget -= size;

    /* One byte more reaches the entry's end, where its checksum is tested. */
    guint8 *data = g_try_malloc(size + 1);

    if (!data)
        return vs_fail(error, VS_ERROR_NO_MEMORY, _("Not enough memory to read the file"));
    g_hash_table_insert(entries, g_strdup(name), g_bytes_new_take(data, size));
    return archive_read_data(zip, data, size + 1) == (la_ssize_t)size ||
           damaged(error, _("a part of it fails its checksum"));
}

static gboolean unzip(GBytes *file, GHashTable *entries, GError **error)
{
    g_autoptr(Unzipper) zip = archive_read_new();
    gsize size;
    const char *bytes = g_bytes_get_data(file, &size);
    gsize budget = MIN((size * MOST_EXPANSION) + (1 << 20), VS_PACK_MOST_BYTES);
    struct archive_entry *entry;

    if (size < 2 || memcmp(bytes, "PK", 2) != 0)
        return vs_fail(error, VS_ERROR_BAD_INPUT, _("This is not a review pack"));
    archive_read_support_format_zip_seekable(zip);
    if (archive_read_open_memory(zip, bytes, size) != ARCHIVE_OK)
        return damaged(error, _("it is cut short"));
    for (int status; (status = archive_read_next_header(zip, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK)
            return damaged(error, _("its ZIP directory is wrong"));
        if (!take_entry(zip, entry, &budget, entries, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_classes(const GPtrArray *list, GArray *classes)
{
    for (guint i = 0; i < list->len; i++) {
        JsonObject *json = list->pdata[i];
        const char *name = vs_json_text(json, "name");
        const gint64 color = vs_json_count(json, "color");

        if (!name || color < 0 || color > 0xFFFFFF || i == MOST_CLASSES)
            return FALSE;

        const VsShownClass class = {g_utf8_make_valid(name, -1), (guint32)color,
                                    vs_node_number(json_object_get_member(json, "x")),
                                    vs_node_number(json_object_get_member(json, "y"))};

        g_array_append_val(classes, class);
        if (!(class.x >= 0 && class.x <= 1 && class.y >= 0 && class.y <= 1))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_item(VsPack *pack, guint position, JsonObject *json, GHashTable *entries,
                          GError **error)
{
    VsPackItem *item = &pack->items[position];
    g_autoptr(GPtrArray) classes =
        pack->kind == VS_REVIEW_QUALITY ? vs_json_objects(json, "classes") : NULL;

    item->classes = classes ? vs_shown_classes_new() : NULL;
    if (!json || (classes && !read_classes(classes, item->classes)))
        return damaged(error, _("its index makes no sense"));
    for (VsPackPart part = 0; part < VS_PACK_PART_COUNT; part++) {
        if (part == VS_PACK_LABEL ? !classes : part >= vs_review_kind_sides(pack->kind))
            continue;

        g_autofree char *name = vs_pack_entry_name(pack->kind, position, part);
        GBytes *bytes = g_hash_table_lookup(entries, name);

        if (!bytes)
            return vs_fail(error, VS_ERROR_BAD_INPUT, _("The pack is damaged: %s is missing"),
                           name);
        item->parts[part] = g_bytes_ref(bytes);
    }
    return TRUE;
}

static gboolean check_index(JsonObject *json, const GPtrArray *items, VsReviewKind *kind,
                            GError **error)
{
    const char *kind_name = vs_json_text(json, "kind");
    const gboolean is_pack = g_strcmp0(vs_json_text(json, "format"), VS_PACK_FORMAT) == 0;

    if (is_pack && vs_json_count(json, "version") > VS_PACK_VERSION)
        return vs_fail(error, VS_ERROR_BAD_INPUT,
                       _("A newer Verisim made this pack. Update Verisim to open it"));
    return (is_pack && vs_json_count(json, "version") == VS_PACK_VERSION &&
            vs_is_pack_uid(vs_json_text(json, "review")) && kind_name &&
            vs_review_kind_parse(kind_name, kind, NULL) && items && items->len > 0 &&
            items->len <= VS_REVIEW_MOST_ITEMS) ||
           damaged(error, _("its index makes no sense"));
}

static VsPack *assemble(GHashTable *entries, GError **error)
{
    GBytes *index = g_hash_table_lookup(entries, VS_PACK_INDEX);

    if (!index) {
        vs_fail(error, VS_ERROR_BAD_INPUT,
                _("This ZIP file is not a review pack. If a pack or answers were sent inside it, "
                  "unzip it first"));
        return NULL;
    }

    g_autoptr(JsonNode) root =
        g_bytes_get_size(index) <= MOST_INDEX_BYTES ? vs_span_parse(vs_span_of(index)) : NULL;
    JsonObject *json = root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
    g_autoptr(GPtrArray) items = vs_json_objects(json, "items");
    VsReviewKind kind = VS_REVIEW_QUALITY;

    if (!check_index(json, items, &kind, error))
        return NULL;

    g_autoptr(VsPack) pack = vs_pack_new(vs_json_text(json, "review"), kind, items->len);

    pack->to_virtual = vs_json_is_true(json, "to_virtual");
    for (guint i = 0; i < items->len; i++) {
        if (!read_item(pack, i, items->pdata[i], entries, error))
            return NULL;
    }
    return g_steal_pointer(&pack);
}

VsPack *vs_pack_read(const char *path, GError **error)
{
    g_autoptr(GBytes) file = vs_file_read(path, VS_PACK_MOST_BYTES, error);
    g_autoptr(GHashTable) entries =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);

    if (!file)
        return NULL;

    VsPack *pack = unzip(file, entries, error) ? assemble(entries, error) : NULL;

    if (!pack)
        vs_file_blame(path, error);
    return pack;
}

gboolean vs_is_pack(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_equal(name, VS_DATABASE_NAME);
}

static VsImage *decode_picture(VsReviewKind kind, GBytes *bytes, GError **error)
{
    g_auto(VsRaster) raster = {0};

    return (kind == VS_REVIEW_QUALITY ? vs_png_decode : vs_jpeg_decode)(bytes, (VsRasterRequest){0},
                                                                        &raster, error)
               ? vs_raster_to_image(&raster, error)
               : NULL;
}

static gboolean decode_label(const VsPackItem *packed, VsBlindItem *item, GError **error)
{
    g_auto(VsRaster) raster = {0};

    if (!vs_png_decode(packed->parts[VS_PACK_LABEL], (VsRasterRequest){.exact = TRUE}, &raster,
                       error))
        return FALSE;
    item->classes = g_array_ref(packed->classes);
    item->label = vs_mask_new(raster.size.width, raster.size.height, error);
    if (!item->label)
        return FALSE;

    gboolean fits = vs_raster_pixel_size(&raster) == 1 &&
                    raster.size.width == item->pictures[0]->width &&
                    raster.size.height == item->pictures[0]->height;

    for (gsize i = 0; fits && i < vs_raster_area(&raster); i++) {
        item->label->values[i] = raster.samples[i];
        fits = raster.samples[i] <= item->classes->len;
    }
    return fits || vs_fail(error, VS_ERROR_BAD_INPUT, _("The outlines are not this picture’s"));
}

static gboolean decode_item(const VsPack *pack, const VsPackItem *packed, VsBlindItem *item,
                            GError **error)
{
    for (guint side = 0; side < vs_review_kind_sides(pack->kind); side++) {
        item->pictures[side] = decode_picture(pack->kind, packed->parts[side], error);
        if (!item->pictures[side])
            return FALSE;
    }
    return !packed->classes || decode_label(packed, item, error);
}

VsBlindItem *vs_pack_get_item(const VsPack *pack, guint position, GError **error)
{
    g_autoptr(VsBlindItem) item = g_new0(VsBlindItem, 1);

    if (decode_item(pack, &pack->items[position], item, error))
        return g_steal_pointer(&item);
    g_prefix_error(error, _("The pack is damaged at picture %u: "), position + 1);
    return NULL;
}
