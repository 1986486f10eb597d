/* A trained network that is run over pictures of one size. */
#pragma once

#include "engine/base/planes.h"
#include "engine/ops/ops.h"

typedef struct VsObserver VsObserver;

/* Adds a network over `picture`, which is in [-1, 1], and loads `weights` into the graph's store.
 * Fails with VS_ERROR_BAD_INPUT, in a message that the caller prefixes with the file's name. */
typedef VsValue *(*VsObservation)(VsValue *picture, const VsTensorSet *weights, GError **error);

VsObserver *vs_observer_new(VsBackend *backend, VsObservation observation,
                            const VsTensorSet *weights, VsSize size, GError **error);
void vs_observer_free(VsObserver *observer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VsObserver, vs_observer_free)

/* `image` has the observer's size. */
VsPlanes *vs_observer_run(VsObserver *observer, const VsImage *image, GError **error);
/* The same from three planes in [-1, 1]. */
VsPlanes *vs_observer_run_values(VsObserver *observer, const VsPlanes *picture, GError **error);
