/* A dataset from inside a lumen: vs_flight_begin(), then vs_flight_write_frame() for every pose, in
 * any order and on any threads, then vs_flight_finish(). docs/lumen.md describes the files. */
#pragma once

#include "engine/simulate/lumen/mesh-file.h"
#include "engine/simulate/lumen/view.h"

/* It owns nothing. */
typedef struct {
    VsViewer viewer;
    VsLens lens;
    const GArray *poses; /* VsPose */
    VsAxes axes;
    guint64 seed, path_seed;
    gboolean varied_light;
} VsFlight;

/* "airway" or "colon". */
const char *vs_organ_name(VsOrgan organ);

/* Refuses a folder that holds files, unless they are from this very flight. */
gboolean vs_flight_begin(const VsFlight *flight, const char *folder, GError **error);
gboolean vs_flight_write_frame(const VsFlight *flight, int index, const char *folder,
                               GError **error);
gboolean vs_flight_finish(const VsFlight *flight, const char *folder, GError **error);
