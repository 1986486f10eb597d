#include "tests/splat/tube.h"

#include <math.h>

#define RADIUS 8.0
#define END 30.0

void vs_tube_pose(int index, double pose[12])
{
    const double c = cos(0.1 * index), s = sin(0.1 * index);
    const double rows[12] = {c, -s, 0, 0, s, c, 0, 0, 0, 0, 1, index};

    memcpy(pose, rows, sizeof rows);
}

static float trace(const double *pose, const double ray[3], guint8 color[3])
{
    const double to_wall = RADIUS / hypot(ray[0], ray[1]);
    const double way = ray[2] > 0 ? fmin(to_wall, (END - pose[11]) / ray[2]) : to_wall;
    const double x = way * (pose[0] * ray[0] + pose[1] * ray[1]);
    const double y = way * (pose[4] * ray[0] + pose[5] * ray[1]);
    const double z = pose[11] + way * ray[2];

    for (int c = 0; c < 3; c++)
        color[c] =
            (guint8)((170 + 60 * sin(0.5 * x + c) * cos(0.4 * y + 0.2 * z)) / (1 + way / 40));
    return (float)fmax(way * ray[2], 0);
}

VsPosedFrame *vs_tube_frame(const VsLens *lens, int index)
{
    const VsSize size = lens->size;
    VsPosedFrame *frame = g_new(VsPosedFrame, 1);
    double pose[12], ray[3];

    vs_tube_pose(index, pose);
    *frame = (VsPosedFrame){vs_splat_view(lens, pose), vs_image_new(size.width, size.height, NULL),
                            vs_planes_new(size, 1)};
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            const gsize i = ((gsize)y * size.width) + x;

            if (vs_lens_ray(lens, x, y, ray))
                frame->depth->values[i] = trace(pose, ray, frame->image->pixels + (3 * i));
        }
    }
    return frame;
}

VsLens vs_tube_fisheye(void)
{
    const VsLens lens = {
        VS_LENS_SCARAMUZZA,
        {1350, 1080},
        .cx = 678.5448,
        .cy = 542.9759,
        .terms = {769.2436, 0, -8.127706e-4, 6.256742e-7, -1.196622e-9, 0.999987, 0.002883,
                  -0.002963},
    };

    return vs_lens_resized(&lens, (VsSize){135, 108});
}
