#include "app/jobs/observing.h"

#include "engine/base/resize.h"

struct VsObserving {
    VsEngine *engine;
    char *precision;
    VsSize size;
    VsObserver *observer;
};

typedef struct {
    VsObserving *observing;
    VsObservation observation;
    const VsTensorSet *weights;
} Loading;

static gboolean load(VsBackend *backend, gpointer data, GError **error)
{
    const Loading *loading = data;
    VsObserving *observing = loading->observing;

    observing->observer =
        vs_observer_new(backend, loading->observation, loading->weights, observing->size, error);
    return observing->observer != NULL;
}

VsObserving *vs_observing_new_at(VsEngine *engine, const char *precision, VsObservation observation,
                                 const VsTensorSet *weights, VsSize size, GError **error)
{
    g_autoptr(VsObserving) observing = g_new(VsObserving, 1);
    Loading loading = {observing, observation, weights};

    *observing = (VsObserving){g_object_ref(engine), g_strdup(precision), size, NULL};
    if (!vs_engine_run(engine, precision, load, &loading, error))
        return NULL;
    return g_steal_pointer(&observing);
}

VsObserving *vs_observing_new(VsEngine *engine, VsObservation observation,
                              const VsTensorSet *weights, VsSize size, GError **error)
{
    return vs_observing_new_at(engine, NULL, observation, weights, size, error);
}

void vs_observing_free(VsObserving *observing)
{
    vs_engine_release(observing->engine, (GDestroyNotify)vs_observer_free, observing->observer);
    g_object_unref(observing->engine);
    g_free(observing->precision);
    g_free(observing);
}

VsSize vs_observing_size(const VsObserving *observing)
{
    return observing->size;
}

typedef struct {
    VsObserver *observer;
    const VsImage *image; /* or else */
    const VsPlanes *values;
    VsPlanes *result;
} Look;

static gboolean observe(G_GNUC_UNUSED VsBackend *backend, gpointer data, GError **error)
{
    Look *look = data;

    look->result = look->image ? vs_observer_run(look->observer, look->image, error)
                               : vs_observer_run_values(look->observer, look->values, error);
    return look->result != NULL;
}

static VsPlanes *run(VsObserving *observing, const VsImage *image, const VsPlanes *values,
                     GError **error)
{
    Look look = {observing->observer, image, values, NULL};

    vs_engine_run(observing->engine, observing->precision, observe, &look, error);
    return look.result;
}

VsPlanes *vs_observing_run(VsObserving *observing, const VsImage *image, GError **error)
{
    return vs_observing_run_box(observing, image, (VsBox){0, 0, image->width, image->height},
                                error);
}

VsPlanes *vs_observing_run_box(VsObserving *observing, const VsImage *image, VsBox box,
                               GError **error)
{
    g_autoptr(VsImage) stretched = vs_image_resize(image, &box, observing->size, error);

    return stretched ? run(observing, stretched, NULL, error) : NULL;
}

VsPlanes *vs_observing_run_values(VsObserving *observing, const VsPlanes *picture, GError **error)
{
    return run(observing, NULL, picture, error);
}
