#include "app/project/document.h"
#include "app/review/pack.h"
#include "engine/media/jpeg-write.h"
#include "engine/media/raster.h"
#include "engine/media/zip-write.h"

VsPack *vs_pack_new(const char *review, VsReviewKind kind, guint count)
{
    VsPack *pack = g_new(VsPack, 1);

    *pack = (VsPack){g_strdup(review), kind, count, g_new0(VsPackItem, count), FALSE};
    return pack;
}

void vs_pack_free(VsPack *pack)
{
    for (guint i = 0; i < pack->count; i++) {
        for (VsPackPart part = 0; part < VS_PACK_PART_COUNT; part++)
            g_bytes_unref(pack->items[i].parts[part]);
        g_clear_pointer(&pack->items[i].classes, g_array_unref);
    }
    g_free(pack->items);
    g_free(pack->review);
    g_free(pack);
}

char *vs_pack_entry_name(VsReviewKind kind, guint position, VsPackPart part)
{
    static const char *const endings[VS_PACK_PART_COUNT] = {"a", "b", "outlines"};

    return g_strdup_printf("%04u-%s.%s", position + 1, endings[part],
                           kind == VS_REVIEW_QUALITY ? "png" : "jpg");
}

static GBytes *encode_label(const VsMask *label, GError **error)
{
    g_auto(VsRaster) raster = {
        .size = {label->width, label->height}, .channels = 1, .sample_size = 1};

    if (!vs_raster_allocate(&raster, error))
        return NULL;
    for (gsize i = 0; i < vs_raster_area(&raster); i++)
        raster.samples[i] = (guint8)label->values[i];
    return vs_png_encode(&raster, error);
}

gboolean vs_pack_put_item(VsPack *pack, guint position, const VsBlindItem *item, GError **error)
{
    VsPackItem *packed = &pack->items[position];

    for (guint side = 0; side < vs_review_kind_sides(pack->kind); side++) {
        const VsRaster raster = vs_image_as_raster(item->pictures[side]);

        packed->parts[side] = pack->kind == VS_REVIEW_QUALITY
                                  ? vs_png_encode(&raster, error)
                                  : vs_jpeg_encode(item->pictures[side], NULL, error);
        if (!packed->parts[side])
            return FALSE;
    }
    if (!item->label)
        return TRUE;
    packed->classes = g_array_ref(item->classes);
    packed->parts[VS_PACK_LABEL] = encode_label(item->label, error);
    return packed->parts[VS_PACK_LABEL] != NULL;
}

/* JPEG allows any number of 0xFF bytes before a marker, here the one that ends the file. */
static GBytes *lengthen(GBytes *jpeg, gsize size)
{
    gsize length;
    guint8 *bytes = g_bytes_unref_to_data(jpeg, &length);
    const guint8 last = bytes[length - 1];

    bytes = g_realloc(bytes, size);
    memset(bytes + length - 1, 0xFF, size - length);
    bytes[size - 1] = last;
    return g_bytes_new_take(bytes, size);
}

gsize vs_pack_level(VsPack *pack)
{
    const guint sides = pack->kind == VS_REVIEW_QUALITY ? 0 : vs_review_kind_sides(pack->kind);
    gsize longest = 0;

    for (guint i = 0; i < pack->count * sides; i++)
        longest = MAX(longest, g_bytes_get_size(pack->items[i / sides].parts[i % sides]));

    const gsize total = longest * pack->count * sides;

    for (guint i = 0; total <= VS_PACK_MOST_BYTES && i < pack->count * sides; i++) {
        GBytes **picture = &pack->items[i / sides].parts[i % sides];

        *picture = lengthen(*picture, longest);
    }
    return total;
}

static void describe_classes(const GArray *classes, JsonArray *list)
{
    for (guint i = 0; i < classes->len; i++) {
        const VsShownClass *class = &g_array_index(classes, VsShownClass, i);
        JsonObject *json = vs_json_add_element(list);

        json_object_set_string_member(json, "name", class->name);
        json_object_set_int_member(json, "color", class->color);
        json_object_set_double_member(json, "x", class->x);
        json_object_set_double_member(json, "y", class->y);
    }
}

static char *print_index(const VsPack *pack)
{
    g_autoptr(JsonObject) json = vs_document_new(VS_PACK_FORMAT);

    json_object_set_string_member(json, "review", pack->review);
    json_object_set_string_member(json, "kind", vs_review_kind_name(pack->kind));
    if (pack->to_virtual)
        json_object_set_boolean_member(json, "to_virtual", TRUE);

    JsonArray *items = vs_json_add_array(json, "items");

    for (guint i = 0; i < pack->count; i++) {
        JsonObject *item = vs_json_add_element(items);

        if (pack->items[i].classes)
            describe_classes(pack->items[i].classes, vs_json_add_array(item, "classes"));
    }
    return vs_json_print(json);
}

GBytes *vs_pack_encode(const VsPack *pack, GError **error)
{
    g_autoptr(GString) file = g_string_new(NULL);
    g_autoptr(VsZip) zip = vs_zip_new(file);
    g_autofree char *index = print_index(pack);
    gboolean done = vs_zip_add(zip, VS_PACK_INDEX, index, strlen(index), error);

    for (guint i = 0; i < pack->count; i++) {
        for (VsPackPart part = 0; done && part < VS_PACK_PART_COUNT; part++) {
            GBytes *bytes = pack->items[i].parts[part];
            g_autofree char *name = vs_pack_entry_name(pack->kind, i, part);

            done = !bytes || vs_zip_add(zip, name, g_bytes_get_data(bytes, NULL),
                                        g_bytes_get_size(bytes), error);
        }
    }
    return done && vs_zip_finish(zip, error) ? g_string_free_to_bytes(g_steal_pointer(&file))
                                             : NULL;
}
