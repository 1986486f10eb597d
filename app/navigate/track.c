#include "app/navigate/track.h"

#include "app/export/geometry.h"
#include "app/project/document.h"
#include "app/project/table.h"
#include "engine/base/file.h"
#include "engine/media/image-file.h"
#include "engine/media/raster.h"

#include <math.h>

enum { DEPTH_STEPS_PER_MM = 100 };

static char *prepare_path(const char *folder, const char *kind, const char *name, GError **error)
{
    g_autofree char *subfolder = g_build_filename(folder, kind, NULL);

    return vs_file_make_folder(subfolder, error) ? g_strconcat(subfolder, "/", name, ".png", NULL)
                                                 : NULL;
}

static gboolean write_depth(const VsPlanes *depth, VsBox view, VsSize size, const char *path,
                            GError **error)
{
    g_auto(VsRaster) raster = {.size = size, .channels = 1, .sample_size = 2};

    if (!vs_raster_allocate(&raster, error))
        return FALSE;
    memset(raster.samples, 0, vs_raster_area(&raster) * vs_raster_pixel_size(&raster));
    for (gsize y = 0; y < (gsize)view.height; y++)
        for (gsize x = 0; x < (gsize)view.width; x++)
            vs_raster_put(
                &raster, ((view.y + y) * size.width) + view.x + x,
                (guint32)lrintf(depth->values[(y * view.width) + x] * DEPTH_STEPS_PER_MM));
    return vs_raster_write_synthetic(&raster, vs_translation_text(TRUE), path, error);
}

gboolean vs_track_write_frame(const char *folder, const char *name, const VsImage *image,
                              const VsPlanes *depth, VsBox view, GError **error)
{
    g_autofree char *image_path = prepare_path(folder, "images", name, error);

    if (!image_path ||
        !vs_image_write_synthetic(image, vs_translation_text(TRUE), image_path, error))
        return FALSE;

    g_autofree char *depth_path = depth ? prepare_path(folder, "depth", name, error) : NULL;

    return !depth || (depth_path && write_depth(depth, view, (VsSize){image->width, image->height},
                                                depth_path, error));
}

static void append_point(GString *table, const VsTrackPoint *point)
{
    static const char *const fates[VS_FATE_COUNT] = {[VS_FATE_KEPT] = "ok",
                                                     [VS_FATE_DAMAGED] = "damaged",
                                                     [VS_FATE_BLANK] = "blank",
                                                     [VS_FATE_OUT_OF_BODY] = "out-of-body",
                                                     [VS_FATE_DUPLICATE] = "duplicate"};
    const VsMatch *match = &point->match;
    const double none = NAN;

    vs_table_append(table, (const char *const[]){point->name, point->video, fates[point->fate],
                                                 match->frame ? match->frame->name : "", NULL});
    g_string_truncate(table, table->len - strlen("\r\n"));
    vs_csv_append_number(table, point->time);
    vs_csv_append_number(table, match->frame ? match->score : none);
    vs_csv_append_number(table, match->frame ? match->margin : none);
    for (int i = 0; i < VS_POSE_NUMBERS; i++)
        vs_csv_append_number(table, match->frame ? match->pose[i] : none);
    g_string_append(table, "\r\n");
}

static gboolean write_table(const char *folder, const char *name, const GString *table,
                            GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return vs_file_write(path, table->str, table->len, error);
}

gboolean vs_track_write_tables(const char *folder, const VsTrackPoint *points, guint count,
                               gboolean has_depth, JsonObject *record, GError **error)
{
    g_autoptr(GString) track =
        g_string_new("frame,video,status,match,time,score,margin," VS_POSE_COLUMNS "\r\n");
    g_autoptr(GString) poses = g_string_new("frame," VS_POSE_COLUMNS "\n");
    g_autoptr(JsonObject) camera = json_object_new();
    gboolean has_poses = FALSE;

    for (guint i = 0; i < count; i++) {
        append_point(track, &points[i]);
        if (points[i].match.frame)
            vs_export_append_pose(poses, points[i].name, points[i].match.pose);
        has_poses |= points[i].match.frame != NULL;
    }
    json_object_set_double_member(camera, "depth_unit_mm", 1.0 / DEPTH_STEPS_PER_MM);
    return write_table(folder, "track.csv", track, error) &&
           (!has_poses || write_table(folder, "poses.csv", poses, error)) &&
           (!has_depth || vs_document_write(camera, folder, "camera.json", error)) &&
           vs_document_write(record, folder, VS_TRACK_RECORD, error);
}
