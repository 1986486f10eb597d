#include "engine/simulate/shade.h"

#include "engine/simulate/develop.h"
#include "engine/simulate/material.h"

/* Light that has bounced around the abdomen, or passed through tissue, is red. */
static const VsVec BOUNCE = {0.3f, 0.13f, 0.11f}, PLAIN_AMBIENT = {0.12f, 0.12f, 0.12f};
static const VsVec WHITE = {1, 1, 1};

/* The share of bounced light that reaches a point, judged by what stands in front of its tangent
 * plane on a spiral around it. This is what darkens creases and contacts. */
static float openness(const VsRaster *raster, int x, int y, VsVec offset, VsVec normal)
{
    static const float spiral[][2] = {{0.18f, 0.03f}, {-0.2f, 0.2f},   {0.02f, -0.4f},
                                      {0.3f, 0.41f},  {-0.61f, -0.1f}, {0.6f, -0.4f},
                                      {-0.2f, 0.82f}, {-0.45f, -0.85f}};
    const float reach = 8;
    const VsCamera *camera = &raster->camera;
    float radius = reach * camera->pinhole.focal / vs_dot(offset, camera->ahead), blocked = 0;
    /* Neighbours mirror the spiral, so that the lens blur averages four times the samples. */
    float radius_x = x % 2 ? radius : -radius, radius_y = y % 2 ? radius : -radius;

    for (gsize i = 0; i < G_N_ELEMENTS(spiral); i++) {
        int other_x = CLAMP(x + (int)(spiral[i][0] * radius_x), 0, raster->size.width - 1);
        int other_y = CLAMP(y + (int)(spiral[i][1] * radius_y), 0, raster->size.height - 1);
        float depth = raster->fragments[other_y * raster->size.width + other_x].depth;
        VsVec to_other = vs_camera_ray(camera, other_x, other_y) * depth - offset;
        float distance = vs_length(to_other) + 0.5f;

        blocked += MAX(vs_dot(to_other, normal) / distance - 0.08f, 0) *
                   vs_ramp(3 * reach, reach, distance);
    }
    return MAX(1 - 2.2f * blocked / G_N_ELEMENTS(spiral), 0);
}

/* `tissues` is NULL for the plain look. */
static VsVec radiance_at(const VsRaster *raster, const VsTissues *tissues, int x, int y)
{
    const VsFragment *fragment = &raster->fragments[y * raster->size.width + x];
    VsVec offset = vs_camera_ray(&raster->camera, x, y) * fragment->depth;
    float distance = vs_length(offset), off_axis = fragment->depth / distance;
    VsVec to_light = offset / -distance, normal = vs_unit(fragment->normal);
    VsFinish finish = tissues ? vs_material_textured(fragment->material, tissues,
                                                     raster->camera.position + offset)
                              : vs_material_plain(fragment->material);

    float facing = MAX(vs_dot(vs_unit(normal + finish.bump), to_light), 0);
    float mirroring = MAX(vs_dot(vs_unit(normal + finish.bump + finish.ripple), to_light), 0);
    float broad = vs_raise_to_power_of_two(mirroring, 3);
    float halo = vs_raise_to_power_of_two(broad, 4);
    float sharp = 0.015f * halo + 0.3f * vs_raise_to_power_of_two(halo, 2) +
                  vs_raise_to_power_of_two(halo, 3);
    VsVec highlight = WHITE * (finish.sheen * broad + finish.gloss * sharp);

    /* A simulator's light fades gently; a real one with the square of the distance. */
    if (!tissues)
        return (finish.colour * (PLAIN_AMBIENT + facing) + highlight) *
               (off_axis * off_axis / (distance * (distance + 120)));

    float open = openness(raster, x, y, offset, normal);
    VsVec lit = BOUNCE * (0.3f + 0.7f * open) + facing * (0.35f + 0.65f * open);
    return (finish.colour * lit + highlight) *
           (off_axis * off_axis * off_axis / (distance * distance + 400));
}

VsImage *vs_shade(const VsRaster *raster, const VsScope *scope, VsLook look,
                  const VsAnatomy *anatomy, VsRandom *random, GError **error)
{
    VsSize size = raster->size;
    g_autofree VsVec *radiance = vs_pixels_new(size, sizeof *radiance, error);
    VsImage *image = radiance ? vs_image_new(size.width, size.height, error) : NULL;
    VsTissues tissues = vs_tissues_choose(random, anatomy);

    if (!image)
        return NULL;
    for (int y = 0, i = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++, i++) {
            float light = vs_scope_light(scope, x, y);

            if (light > 0)
                radiance[i] = light * light *
                              radiance_at(raster, look == VS_LOOK_CAMERA ? &tissues : NULL, x, y);
        }
    }

    if (look == VS_LOOK_PLAIN) {
        vs_soften(radiance, size, 0.2f);
        vs_develop(radiance, WHITE * vs_exposure(radiance, size, 0.15f), 0, random, image);
    } else {
        VsVec white_balance = vs_around(random, WHITE, vs_vec(0.05f, 0.03f, 0.1f));
        float gain = vs_exposure(radiance, size, vs_between(random, 0.13f, 0.2f));
        float noise = vs_between(random, 1, 2.4f);

        vs_soften(radiance, size, 0.45f);
        vs_develop(radiance, white_balance * gain, noise, random, image);
    }
    return image;
}
