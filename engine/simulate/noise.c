#include "engine/simulate/noise.h"

typedef gint32 Ints __attribute__((vector_size(16)));

static const guint32 STRIDE[3] = {0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};

typedef struct {
    guint32 key;  /* of the lowest corner */
    VsVec within; /* in [0, 1] */
} Cube;

static inline Cube find_cube(VsVec point)
{
    Ints corner = __builtin_convertvector(point, Ints);

    corner += point < 0; /* true is -1, so this rounds down */
    return (Cube){
        (guint32)corner[0] * STRIDE[0] + (guint32)corner[1] * STRIDE[1] +
            (guint32)corner[2] * STRIDE[2],
        point - __builtin_convertvector(corner, VsVec),
    };
}

/* Four numbers in [-1, 1] that depend only on the key. */
static inline VsVec scatter(guint32 key)
{
    key = (key ^ (key >> 15U)) * 0x2c1b3c6dU;
    key = (key ^ (key >> 13U)) * 0x297a2d39U;
    key ^= key >> 16U;

    Ints bytes = {(gint32)key, (gint32)(key << 8U), (gint32)(key << 16U), (gint32)(key << 24U)};
    return __builtin_convertvector(bytes, VsVec) * 0x1p-31f;
}

static inline VsVec blend_square(guint32 key, VsVec weight)
{
    guint32 above = key + STRIDE[1];

    return vs_mix(vs_mix(scatter(key), scatter(key + STRIDE[0]), weight[0]),
                  vs_mix(scatter(above), scatter(above + STRIDE[0]), weight[0]), weight[1]);
}

/* Turns the lattice away from the world's axes, along which it would show. */
static inline VsVec tilt(VsVec point)
{
    return point[0] * vs_vec(0.36f, -0.8f, 0.48f) + point[1] * vs_vec(0.48f, 0.6f, 0.64f) +
           point[2] * vs_vec(-0.8f, 0, 0.6f);
}

VsVec vs_noise(VsVec point)
{
    Cube cube = find_cube(tilt(point));
    VsVec weight = cube.within * cube.within * (3 - 2 * cube.within);

    return vs_mix(blend_square(cube.key, weight), blend_square(cube.key + STRIDE[2], weight),
                  weight[2]);
}

float vs_lumps(VsVec point)
{
    VsVec field = vs_noise(point);

    return sqrtf(field[0] * field[0] + 0.4f * field[1] * field[1] + 0.002f) * 1.3f;
}

VsCell vs_cell(VsVec point)
{
    Cube cube = find_cube(point);
    VsCell cell = {0};
    float nearest = G_MAXFLOAT, second = G_MAXFLOAT;

    /* A centre strays so little from its corner that only this cube's corners need a look. */
    for (guint32 i = 0; i < 8; i++) {
        guint32 x = i & 1U, y = (i >> 1U) & 1U, z = i >> 2U;
        VsVec random = scatter(cube.key + x * STRIDE[0] + y * STRIDE[1] + z * STRIDE[2]);
        VsVec offset = cube.within - vs_vec(x, y, z) - random * 0.3f;
        float distance = vs_dot(offset, offset);

        second = MIN(second, MAX(nearest, distance));
        if (distance < nearest) {
            nearest = distance;
            cell.from_centre = offset;
            cell.shade = random[3];
        }
    }
    cell.to_border = (sqrtf(second) - sqrtf(nearest)) / 2;
    return cell;
}
