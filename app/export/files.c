#include "app/export/files.h"

#include "app/project/document.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/jpeg-write.h"

gboolean vs_export_make_folder(const VsExportWriter *writer, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(writer->folder, name, NULL);

    return vs_file_make_folder(path, error);
}

gboolean vs_export_write_bytes(const VsExportWriter *writer, const char *file, GBytes *bytes,
                               GError **error)
{
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *path = g_build_filename(writer->folder, file, NULL);

    return vs_export_make_folder(writer, folder, error) &&
           vs_file_write_draft(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean vs_export_write_text(const VsExportWriter *writer, const char *file, const GString *text,
                              GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);

    return vs_export_write_bytes(writer, file, bytes, error);
}

gboolean vs_export_write_raster(const VsExportWriter *writer, const VsExportItem *item,
                                const char *file, const VsRaster *raster, GError **error)
{
    g_autoptr(GBytes) png =
        item->real ? vs_png_encode(raster, error) : vs_png_encode_synthetic(raster, NULL, error);

    return png && vs_export_write_bytes(writer, file, png, error);
}

static GBytes *encode_image(const VsExportItem *item, const VsImage *image, gboolean as_jpeg,
                            GError **error)
{
    const VsRaster raster = vs_image_as_raster(image);

    if (!item->translated)
        return as_jpeg ? vs_jpeg_encode(image, NULL, error) : vs_png_encode(&raster, error);
    if (as_jpeg)
        return vs_jpeg_encode(image, VS_TRANSLATION_COMMENT(item->real), error);
    return vs_png_encode_synthetic(&raster, vs_translation_text(item->real), error);
}

gboolean vs_export_write_image(const VsExportWriter *writer, const VsExportItem *item,
                               const VsImage *image, GError **error)
{
    g_autofree char *file = writer->plan->options.format->image_file(item);
    g_autoptr(GBytes) bytes = encode_image(item, image, g_str_has_suffix(file, ".jpg"), error);

    return bytes && vs_export_write_bytes(writer, file, bytes, error);
}

gboolean vs_export_write_mask(const VsExportWriter *writer, const VsExportLabel *label,
                              const char *file, const guint32 *values, const VsMaskFormat *format,
                              GError **error)
{
    const VsLegend *legend = writer->legend;
    const VsMask *mask = label->mask.values;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(guint32));
    VsRaster raster = {.size = {mask->width, mask->height}, .channels = 1, .sample_size = 1};
    guint32 highest = 0;

    for (guint i = 0; i < legend->count; i++) {
        const guint32 number = values ? values[i] : (guint32)legend->entries[i].stored;

        g_array_append_val(numbers, number);
        highest = MAX(highest, label->mask.regions[i].area > 0 ? number : 0);
    }
    if (format->kind == VS_MASK_COLOR || highest > G_MAXUINT16) {
        raster.channels = 3;
    } else if (highest > G_MAXUINT8) {
        raster.sample_size = 2;
    } else if (format->kind == VS_MASK_PALETTE) {
        raster.palette_size = MAX(format->palette_size, (int)highest + 1);
        memcpy(raster.palette, format->palette, format->palette_size * sizeof *raster.palette);
    }

    g_autoptr(GBytes) png =
        vs_png_from_runs(&raster, label->mask.runs, (guint32 *)numbers->data, !label->item->real);

    return vs_export_write_bytes(writer, file, png, error);
}

const char *vs_split_short_name(VsSplit split)
{
    return split == VS_SPLIT_VALIDATION ? "val" : vs_split_name(split);
}

gboolean vs_export_write_list(const VsExportWriter *writer, const char *file, guint splits,
                              GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < writer->plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(writer->plan, i);

        if (vs_export_item_is_in(item, splits))
            g_string_append_printf(text, "%s\n", item->name);
    }
    return vs_export_write_text(writer, file, text, error);
}

gboolean vs_export_write_lists(const VsExportWriter *writer, const char *folder, GError **error)
{
    for (VsSplit split = 0; split < VS_SPLIT_COUNT; split++) {
        g_autofree char *file = g_strconcat(folder, "/", vs_split_short_name(split), ".txt", NULL);

        if (!vs_export_write_list(writer, file, 1U << split, error))
            return FALSE;
    }
    return TRUE;
}

char *vs_export_plain_image_file(const VsExportItem *item)
{
    return g_strconcat("images/", item->name, ".png", NULL);
}

JsonObject *vs_describe_class(const VsClass *class, JsonArray *array)
{
    JsonObject *entry = vs_json_add_element(array);
    g_autofree char *color = g_strdup_printf("#%06x", class->color);

    json_object_set_int_member(entry, "value", class->value);
    json_object_set_string_member(entry, "name", class->name);
    json_object_set_string_member(entry, "color", color);
    json_object_set_boolean_member(entry, "ignored", class->ignored);
    return entry;
}
