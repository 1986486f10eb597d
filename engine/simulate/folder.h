/* The files of a simulated dataset, of any scene. */
#pragma once

#include "engine/base/lens.h"
#include "engine/simulate/simulate.h"

typedef struct {
    const char *name, *colour;
} VsLegendEntry;

/* `more` is further members of simulation.json, each after a comma. So that nothing is overwritten,
 * a folder that holds files is refused, unless that file is the same. */
gboolean vs_simulated_folder_begin(const VsSimulation *simulation, const char *more,
                                   const char *folder, GError **error);
gboolean vs_simulated_frame_write(const VsSimulatedFrame *frame, int index, const char *folder,
                                  GError **error);
/* `poses` has a VsPose for each frame. */
gboolean vs_simulated_folder_finish(const VsLegendEntry *classes, int class_count,
                                    const VsLens *lens, const GArray *poses, const char *folder,
                                    GError **error);
