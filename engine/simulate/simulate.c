#include "engine/simulate/simulate.h"

#include "engine/base/error.h"
#include "engine/simulate/folder.h"
#include "engine/simulate/laparoscopy.h"
#include "engine/simulate/material.h"
#include "engine/simulate/shade.h"

#include <glib/gi18n-lib.h>

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 4096, MOST_FRAMES = 1000000 };

static const VsLegendEntry CLASSES[VS_CLASS_COUNT] = {
    [VS_CLASS_WALL] = {"abdominal wall", "#cc79a7"},
    [VS_CLASS_LIVER] = {"liver", "#d55e00"},
    [VS_CLASS_FAT] = {"fat", "#f0e442"},
    [VS_CLASS_GALLBLADDER] = {"gallbladder", "#009e73"},
    [VS_CLASS_INSTRUMENT] = {"instrument", "#56b4e9"},
};

const char *vs_scene_name(VsScene scene)
{
    return scene == VS_SCENE_LUMEN ? "lumen" : "laparoscopy";
}

const char *vs_look_name(VsLook look)
{
    return look == VS_LOOK_PLAIN ? "plain" : "camera";
}

gboolean vs_scene_parse(const char *name, VsScene *scene, GError **error)
{
    *scene =
        g_str_equal(name, vs_scene_name(VS_SCENE_LUMEN)) ? VS_SCENE_LUMEN : VS_SCENE_LAPAROSCOPY;
    return g_str_equal(name, vs_scene_name(*scene)) ||
           vs_fail(error, VS_ERROR_INVALID_SETTING,
                   _("There is no scene “%s”; choose “%s” or “%s”"), name,
                   vs_scene_name(VS_SCENE_LAPAROSCOPY), vs_scene_name(VS_SCENE_LUMEN));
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
    g_return_val_if_fail(simulation->scene == VS_SCENE_LAPAROSCOPY, NULL);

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

gboolean vs_simulation_begin(const VsSimulation *simulation, const char *folder, GError **error)
{
    return vs_simulation_check(simulation, error) &&
           vs_simulated_folder_begin(simulation, "", folder, error);
}

gboolean vs_simulation_write_frame(const VsSimulation *simulation, int index, const char *folder,
                                   GError **error)
{
    g_autoptr(VsSimulatedFrame) frame = vs_simulation_render(simulation, index, error);

    return frame && vs_simulated_frame_write(frame, index, folder, error);
}

gboolean vs_simulation_finish(const VsSimulation *simulation, const char *folder, GError **error)
{
    VsPinhole pinhole = vs_laparoscopy_choose(simulation, 0).camera.pinhole;
    VsLens lens = {VS_LENS_PINHOLE,
                   simulation->size,
                   pinhole.focal,
                   pinhole.focal,
                   pinhole.centre_x,
                   pinhole.centre_y,
                   {0}};
    g_autoptr(GArray) poses = g_array_new(FALSE, FALSE, sizeof(VsPose));

    for (int index = 0; index < simulation->count; index++) {
        VsCamera camera = vs_laparoscopy_choose(simulation, index).camera;
        VsPose pose = vs_camera_pose(&camera);

        g_array_append_val(poses, pose);
    }
    return vs_simulated_folder_finish(CLASSES, VS_CLASS_COUNT, &lens, poses, folder, error);
}
