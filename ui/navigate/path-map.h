/* The paths of an anatomy's virtual frames, seen along the axis in which they are flattest, with
 * the retrieved place and the true one. */
#pragma once

#include "ui/navigate/sight-feed.h"

#define VS_TYPE_PATH_MAP (vs_path_map_get_type())
G_DECLARE_FINAL_TYPE(VsPathMap, vs_path_map, VS, PATH_MAP, GtkDrawingArea)

/* With NULL the paths stay, and the places go. It hides while there are no paths. */
void vs_path_map_show(VsPathMap *self, const VsFedSight *fed);
