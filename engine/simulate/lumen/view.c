#include "engine/simulate/lumen/view.h"

#include "engine/simulate/develop.h"

/* An opening is so many times as far away as the frame's typical pixel. */
static const float OPENING = 2;
static const VsVec PLAIN_COLOUR = {0.8f, 0.36f, 0.24f}, BOUNCE = {0.34f, 0.13f, 0.1f};

/* In millimetres: where the plain look's light has halved, and how far the lamps are from the lens.
 */
static const struct {
    float reach, lamp_offset;
} SCOPES[] = {[VS_ORGAN_AIRWAY] = {21, 1.1f}, [VS_ORGAN_COLON] = {52, 3.5f}};

static VsVec ray_of(const VsLens *lens, double x, double y)
{
    double ray[3];

    return vs_lens_ray(lens, x, y, ray) ? vs_vec(ray[0], ray[1], ray[2]) : vs_all(0);
}

VsVec *vs_rays_new(const VsLens *lens, GError **error)
{
    VsVec *rays = vs_pixels_new(lens->size, sizeof *rays, error), *ray = rays;

    for (int y = 0; rays && y < lens->size.height; y++) {
        VsVec before = ray_of(lens, -1, y);

        for (int x = 0; x < lens->size.width; x++, before = *ray++) {
            *ray = ray_of(lens, x, y);
            if (vs_length(*ray) > 0)
                (*ray)[3] = MIN(vs_length(*ray - before), 0.1f);
        }
    }
    return rays;
}

/* As a CT viewer draws it: one matt colour, under a light at the lens that fades gently. */
static VsVec shade_plain(const VsViewer *viewer, const VsSpot *spot, VsVec ray, VsLamp lamp)
{
    float facing = MAX(-vs_dot(spot->normal, ray), 0);
    float far = spot->distance / (SCOPES[viewer->mucosa.organ].reach * lamp.reach);

    return PLAIN_COLOUR * ((0.16f + 0.84f * facing) / (1 + far * far));
}

/* Two lamps beside the lens. Their light sinks into the tissue, which softens the shading, and
 * bounces around the lumen, which reddens what is far or turned away. */
static VsVec shade_camera(const VsViewer *viewer, const VsSpot *spot, VsVec ray, VsVec to_lamp,
                          VsLamp lamp)
{
    float slant = MAX(-vs_dot(spot->normal, ray), 0.12f);
    VsFinish finish =
        vs_mucosa_finish(&viewer->mucosa, spot, spot->distance * ray[3] / sqrtf(slant));
    VsVec normal = vs_unit(spot->normal + finish.bump);
    VsVec film = vs_unit(spot->normal + finish.bump + finish.ripple), light = {0};
    float near = 0.2f * SCOPES[viewer->mucosa.organ].reach * lamp.reach;

    for (int side = -1; side <= 1; side += 2) {
        VsVec way = to_lamp * (float)side - ray * spot->distance, to_light = vs_unit(way);
        float facing = MAX(vs_dot(normal, to_light), 0);
        float mirroring = MAX(vs_dot(film, vs_unit(to_light - ray)), 0);
        float broad = vs_raise_to_power_of_two(mirroring, 3);
        float halo = vs_raise_to_power_of_two(broad, 3);
        float sharp = 0.012f * halo + vs_ramp(0.03f, 0.5f, vs_raise_to_power_of_two(halo, 3));

        light += (finish.colour * (BOUNCE + 0.08f + facing) + finish.sheen * broad +
                  finish.gloss * sharp) /
                 (vs_dot(way, way) + near * near);
    }
    return light + finish.colour * BOUNCE * (0.06f / (near * (spot->distance + near)));
}

/* Returns the geometric mean of the distances. */
static float trace(const VsViewer *viewer, VsLamp lamp, VsSimulatedFrame *frame, VsVec *radiance)
{
    const VsPose *pose = &frame->pose;
    VsVec beam = vs_unit(vs_vec(0, 0, 1) + lamp.aim);
    VsVec to_lamp =
        vs_pose_turn(pose, vs_vec(0.9f, 0.44f, 0)) * SCOPES[viewer->mucosa.organ].lamp_offset;
    double sum = 0, count = 0;

    for (int i = 0; i < viewer->size.width * viewer->size.height; i++) {
        VsVec local = viewer->rays[i], ray = vs_unit(vs_pose_turn(pose, local));

        if (local[3] == 0)
            continue;

        VsSpot spot = vs_wall_look(viewer->wall, vs_pose_place(pose), ray);
        float in_beam = 0.5f + 0.5f * vs_dot(local, beam);

        frame->depth[i] = spot.distance;
        if (isinf(spot.distance))
            continue;
        sum += logf(spot.distance);
        count++;
        ray[3] = local[3];
        if (viewer->look == VS_LOOK_PLAIN)
            radiance[i] = shade_plain(viewer, &spot, ray, lamp) * (1 + vs_dot(local, lamp.aim));
        else
            radiance[i] = shade_camera(viewer, &spot, ray, to_lamp, lamp) *
                          vs_raise_to_power_of_two(in_beam, 2);
    }
    return count > 0 ? (float)exp(sum / count) : 0;
}

/* Also turns the frame's distances along the rays into depths along the axis. */
static void label(const VsViewer *viewer, float typical, VsSimulatedFrame *frame)
{
    for (int i = 0; i < viewer->size.width * viewer->size.height; i++) {
        float distance = frame->depth[i], depth = distance * viewer->rays[i][2];
        guint32 class = distance > OPENING * typical ? VS_LUMEN_OPENING : VS_LUMEN_WALL;

        frame->mask->values[i] = viewer->rays[i][3] > 0 ? class : VS_CLASS_OUTSIDE_SCOPE;
        frame->depth[i] = isfinite(depth) && depth > 0 ? depth : 0;
    }
}

VsSimulatedFrame *vs_view_render(const VsViewer *viewer, const VsPose *pose, VsLamp lamp,
                                 VsRandom *random, GError **error)
{
    VsSize size = viewer->size;
    g_autofree VsVec *radiance = vs_pixels_new(size, sizeof *radiance, error);
    g_autofree float *depth = radiance ? vs_pixels_new(size, sizeof *depth, error) : NULL;
    g_autoptr(VsMask) mask = depth ? vs_mask_new(size.width, size.height, error) : NULL;
    VsImage *image = mask ? vs_image_new(size.width, size.height, error) : NULL;

    if (!image)
        return NULL;

    VsSimulatedFrame *frame = g_new(VsSimulatedFrame, 1);

    *frame = (VsSimulatedFrame){.image = image,
                                .mask = g_steal_pointer(&mask),
                                .depth = g_steal_pointer(&depth),
                                .pose = *pose};
    label(viewer, trace(viewer, lamp, frame, radiance), frame);
    vs_soften(radiance, size, 0.3f);
    if (viewer->look == VS_LOOK_PLAIN)
        vs_develop(radiance, vs_all(1.25f * lamp.gain), 0, NULL, image);
    else
        vs_develop(radiance, vs_all(vs_exposure(radiance, size, 0.27f * lamp.gain)), 1.1f, random,
                   image);
    return frame;
}
