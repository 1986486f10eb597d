/* Painting the shapes of COCO, LabelMe and YOLO into a mask, as each format's own tools do. All
 * fail with VS_ERROR_BAD_INPUT if a shape makes no sense, and may have painted part of it. */
#pragma once

#include "app/datasets/text.h"
#include "engine/base/image.h"

/* An annotation's "segmentation": polygons, or run lengths as a list or a string. */
gboolean vs_paint_coco(VsMask *mask, JsonNode *segmentation, guint32 value, GError **error);
/* An element of "shapes". Points and lines cover nothing. */
gboolean vs_paint_labelme(VsMask *mask, JsonNode *shape, guint32 value, GError **error);
/* The lines of a label file. Class 0 is painted as 1, and so on. */
gboolean vs_paint_yolo(VsMask *mask, GStrv lines, GError **error);
