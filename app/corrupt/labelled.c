#include "app/corrupt/labelled.h"

#include "app/export/files.h"
#include "app/export/geometry.h"
#include "app/export/spool.h"
#include "app/jobs/manifest.h"
#include "app/project/document.h"
#include "engine/base/file.h"

struct VsLabelled {
    const VsDataset *dataset;
    VsLegend *legend;
    VsExportPlan plan; /* has an item for each frame, zeroed until that is added */
    VsExportWriter writer;
};

VsLabelled *vs_labelled_new(const VsDataset *dataset, const char *folder)
{
    VsLabelled *labelled = g_new0(VsLabelled, 1);

    labelled->dataset = dataset;
    labelled->legend = vs_legend_new(dataset->classes, NULL);
    labelled->plan.items = g_array_new(FALSE, TRUE, sizeof(VsExportItem));
    labelled->plan.left_out = g_ptr_array_new();
    g_array_set_size(labelled->plan.items, dataset->frames->len);
    labelled->writer = (VsExportWriter){.folder = folder,
                                        .plan = &labelled->plan,
                                        .legend = labelled->legend,
                                        .notes = vs_notes_new(folder, 0)};
    return labelled;
}

void vs_labelled_free(VsLabelled *labelled)
{
    vs_notes_free(labelled->writer.notes);
    g_array_unref(labelled->plan.items);
    g_ptr_array_unref(labelled->plan.left_out);
    vs_legend_free(labelled->legend);
    g_free(labelled);
}

static gboolean write_mask(const VsExportWriter *writer, const VsExportItem *item, GError **error)
{
    g_autofree char *file = vs_folder_format.label_file(item);
    VsExportLabel label = {.item = item, .file = file};
    g_autoptr(VsMask) mask = vs_frame_read_source_mask(item->frame, &label.source_format, error);
    const gboolean done = mask && vs_legend_read(writer->legend, mask, &label.mask, error) &&
                          vs_folder_format.write_label(writer, &label, error);

    vs_legend_mask_clear(&label.mask);
    return done;
}

static gboolean write_depth(const VsExportWriter *writer, const VsExportItem *item, GError **error)
{
    GError *unread = NULL;
    const gboolean written = vs_export_write_depth(writer, item, &unread, error);

    if (!unread)
        return written;
    g_propagate_error(error, unread);
    return FALSE;
}

gboolean vs_labelled_add(VsLabelled *labelled, guint index, GError **error)
{
    const VsFrame *frame = labelled->dataset->frames->pdata[index];
    VsExportItem *item = vs_export_plan_item(&labelled->plan, index);

    *item = (VsExportItem){.frame = frame,
                           .name = frame->name,
                           .group = frame->group,
                           .real = TRUE, /* or its labels would be marked as synthetic */
                           .has_label = frame->mask_path != NULL,
                           .has_depth = frame->depth_path != NULL};
    return (!item->has_label || write_mask(&labelled->writer, item, error)) &&
           (!item->has_depth || write_depth(&labelled->writer, item, error));
}

static JsonObject *describe_item(const VsExportWriter *writer, const VsExportItem *item)
{
    g_autofree char *image = g_strconcat(item->name, ".png", NULL);
    g_autofree char *mask = item->has_label ? vs_folder_format.label_file(item) : NULL;
    const char *members[][2] = {{"name", item->name},
                                {"image", image},
                                {"mask", mask},
                                {"depth", vs_export_depth_file(writer, item)},
                                {"split", vs_split_name(item->frame->split)},
                                {"group", item->group}};
    JsonObject *entry = json_object_new();

    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_string_member(entry, members[i][0], members[i][1]);

    JsonArray *pose = item->frame->pose ? vs_json_add_array(entry, "pose") : NULL;

    for (int i = 0; pose && i < VS_POSE_NUMBERS; i++)
        json_array_add_double_element(pose, item->frame->pose[i]);
    return entry;
}

/* The part of an export's manifest that says what the files are. */
static gboolean write_manifest(const VsLabelled *labelled, GError **error)
{
    const VsDataset *dataset = labelled->dataset;
    g_autoptr(VsSpool) spool = vs_spool_new(labelled->writer.folder, VS_MANIFEST);
    g_autoptr(JsonObject) head = vs_document_new("verisim-dataset");
    JsonArray *classes = vs_json_add_array(head, "classes");

    for (guint i = 0; i < dataset->classes->len; i++) {
        const VsClass *class = dataset->classes->pdata[i];

        json_object_set_boolean_member(vs_describe_class(class, classes), "named", class->named);
    }
    json_object_set_boolean_member(head, "color_masks", dataset->color_masks);
    vs_export_describe_camera(dataset, head);
    vs_spool_begin_json(spool, head);
    vs_spool_begin_list(spool, "frames");
    for (guint i = 0; i < labelled->plan.items->len; i++) {
        g_autoptr(JsonObject) entry =
            describe_item(&labelled->writer, vs_export_plan_item(&labelled->plan, i));

        if (!vs_spool_add_element(spool, entry, error))
            return FALSE;
    }
    vs_spool_end_list(spool);
    return vs_spool_end_json(spool, error);
}

/* The poses are places in it. */
static gboolean copy_mesh(const VsLabelled *labelled, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(labelled->dataset->folder, name, NULL);

    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return TRUE;

    g_autoptr(GBytes) bytes = vs_file_read(path, G_MAXSSIZE, error);

    return bytes && vs_export_write_bytes(&labelled->writer, name, bytes, error);
}

gboolean vs_labelled_finish(VsLabelled *labelled, GError **error)
{
    VsExportWriter *writer = &labelled->writer;

    for (guint i = labelled->plan.items->len; i-- > 0;)
        if (!vs_export_plan_item(&labelled->plan, i)->frame)
            g_array_remove_index(labelled->plan.items, i);
    return vs_notes_flush(writer->notes, error) && vs_notes_gather(writer->notes, 1, error) &&
           vs_folder_format.finish(writer, error) && vs_export_write_geometry(writer, error) &&
           copy_mesh(labelled, "mesh.stl", error) && copy_mesh(labelled, "mesh.obj", error) &&
           write_manifest(labelled, error) && vs_notes_remove(writer->notes, error) &&
           vs_file_settle(writer->folder, error);
}
