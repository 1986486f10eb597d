/* Pictures and masks side by side, with the project's class values. */
#include "app/export/files.h"
#include "app/project/document.h"

#include <glib/gi18n-lib.h>

static char *label_file(const VsExportItem *item)
{
    return g_strconcat("masks/", item->name, ".png", NULL);
}

static gboolean write_label(const VsExportWriter *writer, const VsExportLabel *label,
                            GError **error)
{
    return vs_export_write_mask(writer, label, label->file, NULL, &label->source_format, error);
}

/* With this file the folder keeps its class names even without the manifest. */
static gboolean finish(VsExportWriter *writer, GError **error)
{
    g_autoptr(JsonObject) document = json_object_new();
    JsonArray *array = vs_json_add_array(document, "classes");

    for (guint i = 0; i < writer->legend->count; i++) {
        const VsClass *class = writer->legend->entries[i].class;

        if (class->named)
            vs_describe_class(class, array);
    }
    return json_array_get_length(array) == 0 ||
           vs_document_write(document, writer->folder, "classes.json", error);
}

const VsExportFormat vs_folder_format = {
    .name = "folder",
    .title = "Folder",
    .summary = N_("images/ and masks/, with the sources’ class values"),
    .image_file = vs_export_plain_image_file,
    .label_file = label_file,
    .write_label = write_label,
    .finish = finish,
};
