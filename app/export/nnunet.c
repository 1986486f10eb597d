/* nnU-Net v2: grey masks numbered from 0, the background, up to the ignored pixels. */
#include "app/export/files.h"
#include "app/project/document.h"

#include <glib/gi18n-lib.h>

#define DATASET "Dataset501_Verisim"

static gboolean number(VsLegend *legend, G_GNUC_UNUSED GError **error)
{
    vs_legend_renumber(legend, 1, 0, vs_legend_renumber(legend, 1, 0, 0));
    return TRUE;
}

static const char *part_of(const VsExportItem *item)
{
    return item->frame->split == VS_SPLIT_TEST ? "Ts/" : "Tr/";
}

static char *image_file(const VsExportItem *item)
{
    return g_strconcat(DATASET "/images", part_of(item), item->name, "_0000.png", NULL);
}

static char *label_file(const VsExportItem *item)
{
    return g_strconcat(DATASET "/labels", part_of(item), item->name, ".png", NULL);
}

static gboolean write_label(const VsExportWriter *writer, const VsExportLabel *label,
                            GError **error)
{
    return vs_export_write_mask(writer, label, label->file, NULL,
                                &(VsMaskFormat){.kind = VS_MASK_GREY}, error);
}

static gboolean write_description(const VsExportWriter *writer, guint cases, GError **error)
{
    const VsLegend *legend = writer->legend;
    g_autoptr(JsonObject) dataset = json_object_new();
    JsonObject *channels = vs_json_add_object(dataset, "channel_names");
    JsonObject *labels = vs_json_add_object(dataset, "labels");

    json_object_set_string_member(channels, "0", "R");
    json_object_set_string_member(channels, "1", "G");
    json_object_set_string_member(channels, "2", "B");
    json_object_set_int_member(labels, "background", 0);
    for (guint i = 0; i < legend->count; i++)
        if (vs_legend_is_object(legend, &legend->entries[i]))
            json_object_set_int_member(labels, legend->entries[i].name, legend->entries[i].stored);
    for (guint i = 0; i < legend->count; i++)
        if (legend->entries[i].class->ignored)
            json_object_set_int_member(labels, "ignore", legend->entries[i].stored);
    json_object_set_int_member(dataset, "numTraining", cases);
    json_object_set_string_member(dataset, "file_ending", ".png");
    return vs_export_make_folder(writer, DATASET, error) &&
           vs_document_write(dataset, writer->folder, DATASET "/dataset.json", error);
}

static gboolean write_fold(const VsExportWriter *writer, GError **error)
{
    g_autoptr(JsonObject) fold = json_object_new();
    JsonArray *train = vs_json_add_array(fold, "train"), *val = vs_json_add_array(fold, "val");

    for (guint i = 0; i < writer->plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(writer->plan, i);

        if (item->frame->split != VS_SPLIT_TEST)
            json_array_add_string_element(item->frame->split == VS_SPLIT_TRAIN ? train : val,
                                          item->name);
    }

    g_autofree char *text = vs_json_print(fold);
    g_autoptr(GString) folds = g_string_new(NULL);

    g_string_printf(folds, "[%s]\n", g_strchomp(text));
    return vs_export_write_text(writer, DATASET "/splits_final.json", folds, error);
}

static gboolean finish(VsExportWriter *writer, GError **error)
{
    const VsExportCounts counts = vs_export_plan_count(writer->plan);

    return write_description(writer, counts.frames - counts.splits[VS_SPLIT_TEST], error) &&
           (counts.splits[VS_SPLIT_VALIDATION] == 0 || write_fold(writer, error));
}

const VsExportFormat vs_nnunet_format = {
    .name = "nnunet",
    .title = "nnU-Net",
    .summary = N_("A raw dataset for nnU-Net v2, with exact masks numbered from the background"),
    .needs_masks = TRUE,
    .needs_validation = TRUE,
    .number = number,
    .image_file = image_file,
    .label_file = label_file,
    .write_label = write_label,
    .finish = finish,
};
