#include "app/export/geometry.h"

#include "app/datasets/depth.h"
#include "app/export/files.h"
#include "app/export/spool.h"
#include "app/project/document.h"
#include "engine/base/file.h"
#include "engine/media/float-map.h"
#include "engine/media/image-file.h"

/* No item's name has a slash. */
static char *note_name(const VsExportItem *item)
{
    return g_strconcat("depth/", item->name, NULL);
}

static void drop_alpha(VsRaster *raster)
{
    const gsize before = vs_raster_pixel_size(raster);

    raster->channels -= raster->channels % 2 == 0;

    const gsize after = vs_raster_pixel_size(raster);

    for (gsize i = 0; after < before && i < vs_raster_area(raster); i++)
        memmove(raster->samples + i * after, raster->samples + i * before, after);
}

gboolean vs_export_write_depth(const VsExportWriter *writer, const VsExportItem *item,
                               GError **unread, GError **error)
{
    const char *path = item->frame->depth_path, *extension = "png";
    g_autoptr(GBytes) source = vs_file_read(path, VS_IMAGE_MAX_FILE_SIZE, unread);
    g_autoptr(GBytes) bare = source && !vs_depth_lies_sideways(vs_png_size(source), item->frame)
                                 ? vs_png_strip(source, !item->real)
                                 : NULL;
    g_auto(VsRaster) raster = {0};

    if (!source || (!bare && !vs_float_map_read_bare(path, &bare, &extension, unread)) ||
        (!bare && !vs_frame_read_depth_raster(item->frame, &raster, unread)))
        return TRUE;

    g_autofree char *name = note_name(item);
    g_autofree char *file = g_strjoin(".", name, extension, NULL);

    if (!vs_notes_add(writer->notes, name, file, error))
        return FALSE;
    if (bare)
        return vs_export_write_bytes(writer, file, bare, error);
    drop_alpha(&raster);
    return vs_export_write_raster(writer, item, file, &raster, error);
}

const char *vs_export_depth_file(const VsExportWriter *writer, const VsExportItem *item)
{
    g_autofree char *name = note_name(item);

    return item->has_depth ? vs_notes_find(writer->notes, name) : NULL;
}

const VsDataset *vs_export_common_camera(const VsExportPlan *plan)
{
    const VsDataset *first = vs_export_plan_item(plan, 0)->frame->dataset;

    for (guint i = 1; i < plan->items->len; i++) {
        const VsDataset *other = vs_export_plan_item(plan, i)->frame->dataset;

        if (other != first && (other->depth_unit_mm != first->depth_unit_mm ||
                               g_strcmp0(other->camera, first->camera) != 0))
            return NULL;
    }
    return first;
}

/* A calibration file's text may name a folder, a device or a person; its lens model does not. */
static void keep_numbers(JsonObject *camera)
{
    g_autoptr(GList) keys = json_object_get_members(camera);

    for (const GList *key = keys; key; key = key->next) {
        JsonNode *node = json_object_get_member(camera, key->data);
        g_autofree char *text = json_to_string(node, FALSE);
        const gboolean is_model = g_str_equal(key->data, "model") && !strpbrk(text, "/\\");

        if (JSON_NODE_HOLDS_OBJECT(node))
            keep_numbers(json_node_get_object(node));
        else if (strchr(text, '"') && !is_model)
            json_object_remove_member(camera, key->data);
    }
}

void vs_export_describe_camera(const VsDataset *dataset, JsonObject *object)
{
    g_autoptr(JsonNode) camera = dataset->camera ? json_from_string(dataset->camera, NULL) : NULL;

    if (camera && JSON_NODE_HOLDS_OBJECT(camera)) {
        keep_numbers(json_node_get_object(camera));
        json_object_set_member(object, "camera", g_steal_pointer(&camera));
    }
    if (dataset->depth_unit_mm > 0)
        json_object_set_double_member(object, "depth_unit_mm", dataset->depth_unit_mm);
}

static gboolean write_camera(const VsExportWriter *writer, GError **error)
{
    const VsDataset *dataset = vs_export_common_camera(writer->plan);
    g_autoptr(JsonObject) known = json_object_new();

    if (!dataset)
        return TRUE;
    vs_export_describe_camera(dataset, known);

    JsonObject *camera = vs_json_object(known, "camera");

    if (camera && dataset->depth_unit_mm > 0)
        json_object_set_double_member(camera, "depth_unit_mm", dataset->depth_unit_mm);
    return json_object_get_size(known) == 0 ||
           vs_document_write(camera ? camera : known, writer->folder, "camera.json", error);
}

/* A spreadsheet would take some names for formulas, were it not for an apostrophe. */
static void append_cell(GString *row, const char *name)
{
    g_autoptr(GString) cell = g_string_new(strchr("=+-@", *name) ? "'" : "");

    g_string_append(cell, name);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(row, strpbrk(name, "\",;") ? "\"%s\"" : "%s", cell->str);
}

void vs_export_append_pose(GString *table, const char *name, const double *pose)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    append_cell(table, name);
    for (int n = 0; n < VS_POSE_NUMBERS; n++)
        g_string_append_printf(table, ",%s",
                               g_ascii_formatd(digits, sizeof digits, "%.15g", pose[n]));
    g_string_append_c(table, '\n');
}

static gboolean write_poses(const VsExportWriter *writer, GError **error)
{
    g_autoptr(VsSpool) spool = vs_spool_new(writer->folder, "poses.csv");

    g_string_append(spool->text, "frame," VS_POSE_COLUMNS "\n");
    for (guint i = 0; i < writer->plan->items->len; i++) {
        const VsExportItem *item = vs_export_plan_item(writer->plan, i);

        if (!item->frame->pose)
            continue;
        vs_export_append_pose(spool->text, item->name, item->frame->pose);
        if (!vs_spool_drain(spool, error))
            return FALSE;
    }
    return vs_spool_flush(spool, error);
}

gboolean vs_export_write_geometry(const VsExportWriter *writer, GError **error)
{
    return write_camera(writer, error) &&
           (vs_export_plan_count(writer->plan).poses == 0 || write_poses(writer, error));
}
