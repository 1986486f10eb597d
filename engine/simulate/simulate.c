#include "engine/simulate/simulate.h"

#include "engine/base/error.h"
#include "engine/simulate/laparoscopy.h"
#include "engine/simulate/material.h"
#include "engine/simulate/shade.h"

#include <glib/gi18n-lib.h>

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 4096, MOST_FRAMES = 1000000 };

const char *vs_scene_name(G_GNUC_UNUSED VsScene scene)
{
    return "laparoscopy";
}

const char *vs_look_name(VsLook look)
{
    return look == VS_LOOK_PLAIN ? "plain" : "camera";
}

gboolean vs_scene_parse(const char *name, VsScene *scene, GError **error)
{
    if (!g_str_equal(name, vs_scene_name(VS_SCENE_LAPAROSCOPY)))
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("This version cannot simulate the scene “%s”; its only scene is “%s”"),
                       name, vs_scene_name(VS_SCENE_LAPAROSCOPY));
    *scene = VS_SCENE_LAPAROSCOPY;
    return TRUE;
}

gboolean vs_look_parse(const char *name, VsLook *look, GError **error)
{
    for (VsLook known = VS_LOOK_PLAIN; known <= VS_LOOK_CAMERA; known++) {
        if (g_str_equal(name, vs_look_name(known))) {
            *look = known;
            return TRUE;
        }
    }
    return vs_fail(error, VS_ERROR_INVALID_SETTING, _("There is no look “%s”; choose “%s” or “%s”"),
                   name, vs_look_name(VS_LOOK_PLAIN), vs_look_name(VS_LOOK_CAMERA));
}

gboolean vs_simulation_check(const VsSimulation *simulation, GError **error)
{
    VsSize size = simulation->size;

    if (simulation->count < 1 || simulation->count > MOST_FRAMES)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Cannot simulate %d frames; the count must be from 1 to %d"),
                       simulation->count, MOST_FRAMES);
    if (MIN(size.width, size.height) < SMALLEST_SIDE || MAX(size.width, size.height) > LARGEST_SIDE)
        return vs_fail(error, VS_ERROR_INVALID_SETTING,
                       _("Cannot simulate frames of %dx%d; each side must be from %d to %d"),
                       size.width, size.height, SMALLEST_SIDE, LARGEST_SIDE);
    return TRUE;
}

static VsScope choose_scope(VsRandom *random, VsLook look, VsSize size)
{
    float corner = hypotf(size.width, size.height) / 2;
    VsScope scope = {vs_around(random, vs_vec(size.width - 1, size.height - 1, 0) / 2,
                               corner * vs_vec(0.025f, 0.025f, 0)),
                     INFINITY};

    if (look == VS_LOOK_CAMERA)
        scope.radius = corner * vs_between(random, 0.72f, 0.93f);
    return scope;
}

static void label(VsSimulatedFrame *frame, const VsRaster *raster, const VsScope *scope)
{
    VsSize size = raster->size;

    for (int y = 0, i = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++, i++) {
            gboolean seen = vs_scope_light(scope, x, y) > 0;

            frame->mask->values[i] = seen
                                         ? (guint32)vs_material_class(raster->fragments[i].material)
                                         : VS_CLASS_OUTSIDE_SCOPE;
            frame->depth[i] = seen ? raster->fragments[i].depth : 0;
        }
    }
}

VsSimulatedFrame *vs_simulation_render(const VsSimulation *simulation, int index, GError **error)
{
    if (!vs_simulation_check(simulation, error))
        return NULL;

    VsSize size = simulation->size;
    VsLaparoscopy scene = vs_laparoscopy_choose(simulation, index);
    VsRandom random = vs_frame_stream(simulation, index, "optics");
    VsScope scope = choose_scope(&random, simulation->look, size);
    g_autoptr(VsRaster) raster = vs_laparoscopy_draw(&scene, size, error);
    g_autoptr(VsMask) mask = raster ? vs_mask_new(size.width, size.height, error) : NULL;
    g_autofree float *depth = mask ? vs_pixels_new(size, sizeof *depth, error) : NULL;
    VsImage *image =
        depth ? vs_shade(raster, &scope, simulation->look, &scene.anatomy, &random, error) : NULL;

    if (!image)
        return NULL;

    VsSimulatedFrame *frame = g_new(VsSimulatedFrame, 1);
    *frame = (VsSimulatedFrame){image, g_steal_pointer(&mask), g_steal_pointer(&depth),
                                scene.camera.pinhole, vs_camera_pose(&scene.camera)};
    label(frame, raster, &scope);
    return frame;
}

void vs_simulated_frame_free(VsSimulatedFrame *frame)
{
    vs_image_unref(frame->image);
    vs_mask_unref(frame->mask);
    g_free(frame->depth);
    g_free(frame);
}
