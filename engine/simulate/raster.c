#include "engine/simulate/raster.h"

#include "engine/base/error.h"

#include <glib/gi18n-lib.h>

/* Corners snap to this fraction of a pixel, so that triangles meet without a gap. */
enum { SUBPIXELS = 256 };
static const float NEAREST_DEPTH = 1;

typedef struct {
    VsVec normal;
    gint64 x, y;
    float inverse_depth; /* 0 behind the lens */
} Corner;

VsCamera vs_camera_aim(VsVec position, VsVec target, float roll, float view_angle, VsSize size)
{
    VsVec ahead = vs_unit(target - position);
    VsVec level = vs_unit(vs_cross(ahead, vs_vec(0, 1, 0)));
    VsVec right = level * cosf(roll) + vs_cross(ahead, level) * sinf(roll);
    float focal = hypotf(size.width, size.height) / 2 / tanf(view_angle / 2);

    return (VsCamera){position,
                      right,
                      vs_cross(ahead, right),
                      ahead,
                      {focal, (size.width - 1) / 2.0f, (size.height - 1) / 2.0f}};
}

VsPose vs_camera_pose(const VsCamera *camera)
{
    VsPose pose;

    for (int row = 0; row < 3; row++) {
        pose.rotation[row][0] = camera->right[row];
        pose.rotation[row][1] = camera->down[row];
        pose.rotation[row][2] = camera->ahead[row];
        pose.position[row] = camera->position[row];
    }
    return pose;
}

void *vs_pixels_new(VsSize size, gsize bytes_each, GError **error)
{
    void *pixels = g_try_malloc0_n((gsize)size.width * size.height, bytes_each);

    if (!pixels)
        vs_fail(error, VS_ERROR_NO_MEMORY, _("There is too little memory to render a %dx%d frame"),
                size.width, size.height);
    return pixels;
}

VsRaster *vs_raster_new(VsSize size, const VsCamera *camera, GError **error)
{
    VsFragment *fragments = vs_pixels_new(size, sizeof *fragments, error);

    if (!fragments)
        return NULL;
    for (int i = 0; i < size.width * size.height; i++)
        fragments[i].depth = INFINITY;

    VsRaster *raster = g_new(VsRaster, 1);
    *raster = (VsRaster){size, *camera, fragments};
    return raster;
}

void vs_raster_free(VsRaster *raster)
{
    g_free(raster->fragments);
    g_free(raster);
}

static Corner project(const VsCamera *camera, VsVec point, VsVec normal)
{
    VsVec offset = point - camera->position;
    float depth = vs_dot(offset, camera->ahead);

    if (depth < NEAREST_DEPTH)
        return (Corner){0};

    float scale = camera->pinhole.focal / depth;
    return (Corner){
        normal,
        (gint64)((vs_dot(offset, camera->right) * scale + camera->pinhole.centre_x) * SUBPIXELS),
        (gint64)((vs_dot(offset, camera->down) * scale + camera->pinhole.centre_y) * SUBPIXELS),
        1 / depth,
    };
}

/* Twice the signed area between an edge and a point. */
static inline gint64 span(const Corner *from, const Corner *to, gint64 x, gint64 y)
{
    return (to->x - from->x) * (y - from->y) - (to->y - from->y) * (x - from->x);
}

static inline int first_pixel(gint64 a, gint64 b, gint64 c)
{
    gint64 least = MIN(MIN(a, b), c);

    return least < 0 ? 0 : (int)((least + SUBPIXELS - 1) / SUBPIXELS);
}

static inline int last_pixel(gint64 a, gint64 b, gint64 c, int side)
{
    gint64 most = MAX(MAX(a, b), c);

    return most < 0 ? -1 : (int)MIN(most / SUBPIXELS, side - 1);
}

static void draw_triangle(VsRaster *raster, VsMaterial material, const Corner *a, const Corner *b,
                          const Corner *c)
{
    gint64 area = span(a, b, c->x, c->y);

    if (area == 0 || a->inverse_depth == 0 || b->inverse_depth == 0 || c->inverse_depth == 0)
        return;

    int left = first_pixel(a->x, b->x, c->x), top = first_pixel(a->y, b->y, c->y);
    int right = last_pixel(a->x, b->x, c->x, raster->size.width);
    int bottom = last_pixel(a->y, b->y, c->y, raster->size.height);
    float facing = area < 0 ? 1 : -1, per_area = 1.0f / area;

    for (gint64 y = top; y <= bottom; y++) {
        for (gint64 x = left; x <= right; x++) {
            float of_a = span(b, c, x * SUBPIXELS, y * SUBPIXELS) * per_area * a->inverse_depth;
            float of_b = span(c, a, x * SUBPIXELS, y * SUBPIXELS) * per_area * b->inverse_depth;
            float of_c = span(a, b, x * SUBPIXELS, y * SUBPIXELS) * per_area * c->inverse_depth;

            if (of_a < 0 || of_b < 0 || of_c < 0)
                continue;

            VsFragment *fragment = &raster->fragments[y * raster->size.width + x];
            float depth = 1 / (of_a + of_b + of_c);

            if (depth < fragment->depth) {
                VsVec normal = a->normal * of_a + b->normal * of_b + c->normal * of_c;

                *fragment = (VsFragment){normal * facing, depth, material};
            }
        }
    }
}

void vs_raster_draw(VsRaster *raster, VsMaterial material, VsSize grid, VsSurface surface,
                    const void *shape)
{
    gssize stride = grid.width + 3, count = stride * (grid.height + 3);
    g_autofree VsVec *points = g_new(VsVec, count);
    g_autofree Corner *corners = g_new(Corner, count);

    for (int row = -1, i = 0; row <= grid.height + 1; row++)
        for (int column = -1; column <= grid.width + 1; column++)
            points[i++] = surface((float)column / grid.width, (float)row / grid.height, shape);

    for (int row = 0; row <= grid.height; row++) {
        for (int column = 0; column <= grid.width; column++) {
            gssize i = (row + 1) * stride + column + 1;
            VsVec normal =
                vs_cross(points[i + 1] - points[i - 1], points[i + stride] - points[i - stride]);
            Corner *here = &corners[i], *above = here - stride;

            *here = project(&raster->camera, points[i], vs_unit(normal));
            if (row > 0 && column > 0) {
                draw_triangle(raster, material, above - 1, above, here);
                draw_triangle(raster, material, above - 1, here, here - 1);
            }
        }
    }
}
