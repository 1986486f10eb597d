/* An observer that is loaded on the engine. Only jobs use it, since every call waits. */
#pragma once

#include "app/jobs/engine.h"
#include "engine/perceive/observer.h"

typedef struct VsObserving VsObserving;

/* As vs_observer_new(). `weights` are not kept. */
VsObserving *vs_observing_new(VsEngine *engine, VsObservation observation,
                              const VsTensorSet *weights, VsSize size, GError **error);
/* The same at `precision`, if the engine leaves that open: see vs_engine_run(). */
VsObserving *vs_observing_new_at(VsEngine *engine, const char *precision, VsObservation observation,
                                 const VsTensorSet *weights, VsSize size, GError **error);
void vs_observing_free(VsObserving *observing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsObserving, vs_observing_free)

VsSize vs_observing_size(const VsObserving *observing);

/* Several threads may call these at once. `image` is stretched to the observer's size. */
VsPlanes *vs_observing_run(VsObserving *observing, const VsImage *image, GError **error);
VsPlanes *vs_observing_run_box(VsObserving *observing, const VsImage *image, VsBox box,
                               GError **error);
/* `picture` has that size already, and three planes in [-1, 1]. */
VsPlanes *vs_observing_run_values(VsObserving *observing, const VsPlanes *picture, GError **error);
