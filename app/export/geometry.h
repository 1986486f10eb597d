/* Depth, poses and cameras, which every format carries in the same way. */
#pragma once

#include "app/export/format.h"

#include <json-glib/json-glib.h>

/* Writes the item's depth map with the same numbers, and without its metadata. If the source cannot
 * be read, that sets `unread` and is no failure. */
gboolean vs_export_write_depth(const VsExportWriter *writer, const VsExportItem *item,
                               GError **unread, GError **error);
/* Its file, once the notes are gathered; NULL if it has none. */
const char *vs_export_depth_file(const VsExportWriter *writer, const VsExportItem *item);

/* A dataset whose camera and depth unit all frames share, or NULL. */
const VsDataset *vs_export_common_camera(const VsExportPlan *plan);
/* Adds `camera` and `depth_unit_mm`, where they are known. */
void vs_export_describe_camera(const VsDataset *dataset, JsonObject *object);

#define VS_POSE_COLUMNS "r11,r12,r13,x,r21,r22,r23,y,r31,r32,r33,z"
/* A row of poses.csv. */
void vs_export_append_pose(GString *table, const char *name, const double *pose);

/* poses.csv and camera.json, as the simulator writes them, if there is anything to say. */
gboolean vs_export_write_geometry(const VsExportWriter *writer, GError **error);
