#include "engine/perceive/observer.h"

#include "engine/base/error.h"
#include "engine/graph/program.h"

#include <glib/gi18n-lib.h>
#include <math.h>

struct VsObserver {
    VsStore *store;
    VsProgram *program;
    VsShape in, out;
};

VsObserver *vs_observer_new(VsBackend *backend, VsObservation observation,
                            const VsTensorSet *weights, VsSize size, GError **error)
{
    VsObserver *observer = g_new0(VsObserver, 1);

    observer->store = vs_store_new(backend, 0);
    observer->in = (VsShape){1, size.height, size.width, 3};

    g_autoptr(VsGraph) graph = vs_graph_new(observer->store, VS_OPTIMIZE_ALL);
    VsValue *picture = vs_graph_input(graph, "in", observer->in, VS_F32);
    VsValue *result = observation(vs_cast(picture, backend->activations), weights, error);

    if (result) {
        observer->out = result->shape;
        vs_graph_output(graph, "out", result);
        observer->program = vs_program_compile(graph, error);
    }
    if (!observer->program)
        g_clear_pointer(&observer, vs_observer_free);
    return observer;
}

void vs_observer_free(VsObserver *observer)
{
    g_clear_pointer(&observer->program, vs_program_free);
    vs_store_free(observer->store);
    g_free(observer);
}

static VsPlanes *run(VsObserver *observer, GError **error)
{
    const VsShape out = observer->out;
    const float *values = vs_program_output(observer->program, "out");
    g_autoptr(VsPlanes) result = vs_planes_new((VsSize){out.w, out.h}, out.c);
    int broken = 0;

    if (!vs_program_run(observer->program, error))
        return NULL;
    for (gsize i = 0; i < vs_shape_count(out); i++) {
        result->values[i] = values[i];
        broken |= !isfinite(values[i]);
    }
    if (!broken)
        return g_steal_pointer(&result);
    vs_fail(error, VS_ERROR_BAD_INPUT, _("The model gives values that are not finite"));
    return NULL;
}

VsPlanes *vs_observer_run(VsObserver *observer, const VsImage *image, GError **error)
{
    float *values = vs_program_input(observer->program, "in");

    g_assert(image->width == observer->in.w && image->height == observer->in.h);
    for (gsize i = 0; i < vs_shape_count(observer->in); i++)
        values[i] = VS_LEVEL_TO_VALUE(image->pixels[i]);
    return run(observer, error);
}

VsPlanes *vs_observer_run_values(VsObserver *observer, const VsPlanes *picture, GError **error)
{
    g_assert(vs_shape_equal(observer->in,
                            (VsShape){1, picture->height, picture->width, picture->depth}));
    memcpy(vs_program_input(observer->program, "in"), picture->values,
           vs_shape_count(observer->in) * sizeof(float));
    return run(observer, error);
}
