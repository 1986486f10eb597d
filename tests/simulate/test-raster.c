/* The rasteriser against geometry that can be worked out by hand. */
#include "engine/simulate/tube.h"

static const VsSize SIZE = {80, 60};

/* At the origin, looking down -z. The diagonal of 100 pixels spans 90 degrees: focal length 50. */
static VsRaster *new_raster(void)
{
    VsCamera camera = vs_camera_aim(vs_vec(0, 0, 0), vs_vec(0, 0, -1), 0, VS_PI / 2, SIZE);

    return vs_raster_new(SIZE, &camera, NULL);
}

static VsVec ray_of(int x, int y)
{
    return vs_vec((x - 39.5f) / 50, (29.5f - y) / 50, -1);
}

/* z = -100 + x / 2, in quads so large that interpolating without perspective would show. */
static VsVec slanted_plane(float u, float v, G_GNUC_UNUSED const void *shape)
{
    float x = 400 * u - 250;

    return vs_vec(x, 400 * v - 200, -100 + x / 2);
}

static void test_plane(void)
{
    g_autoptr(VsRaster) raster = new_raster();

    vs_raster_draw(raster, VS_MATERIAL_LIVER, (VsSize){3, 2}, slanted_plane, NULL);
    for (int y = 0; y < SIZE.height; y++) {
        for (int x = 0; x < SIZE.width; x++) {
            const VsFragment *fragment = &raster->fragments[y * SIZE.width + x];

            g_assert_cmpfloat_with_epsilon(fragment->depth, 100 / (1 + ray_of(x, y)[0] / 2), 0.02);
            g_assert_cmpfloat(vs_dot(vs_unit(fragment->normal), vs_unit(vs_vec(-1, 0, 2))), >,
                              0.9999);
        }
    }
}

/* An upright cylinder of radius 10 around (15, -60) hides the plane, whichever is drawn first. */
static void test_cylinder(gconstpointer plane_first)
{
    g_autoptr(VsRaster) raster = new_raster();
    VsTube tube = {.knots = {{{15, -90, -60}, 10}, {{15, 90, -60}, 10}},
                   .count = 2,
                   .straight = TRUE,
                   .across = {0, 0, 1}};
    int hits = 0;

    if (plane_first)
        vs_raster_draw(raster, VS_MATERIAL_LIVER, (VsSize){3, 2}, slanted_plane, NULL);
    vs_tube_draw(raster, VS_MATERIAL_STEEL, &tube, 0.5f);
    if (!plane_first)
        vs_raster_draw(raster, VS_MATERIAL_LIVER, (VsSize){3, 2}, slanted_plane, NULL);

    for (int i = 0; i < SIZE.width * SIZE.height; i++) {
        float slope = ray_of(i % SIZE.width, 0)[0];
        float a = slope * slope + 1, b = 15 * slope + 60, c = 15 * 15 + 60 * 60 - 10 * 10;
        float discriminant = b * b - a * c;

        g_assert_cmpint(raster->fragments[i].material, ==,
                        discriminant > 0 ? VS_MATERIAL_STEEL : VS_MATERIAL_LIVER);
        if (discriminant > 0) {
            g_assert_cmpfloat_with_epsilon(raster->fragments[i].depth,
                                           (b - sqrtf(discriminant)) / a, 0.05);
            hits++;
        }
    }
    g_assert_cmpint(hits, >, 900);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/raster/plane", test_plane);
    g_test_add_data_func("/raster/cylinder/near-first", NULL, test_cylinder);
    g_test_add_data_func("/raster/cylinder/far-first", "", test_cylinder);
    return g_test_run();
}
