#include "tests/splat/reference.h"

#include <math.h>

#define PART(numbers, member) ((numbers) + VS_GAUSSIAN_NUMBER(member))

typedef struct {
    double depth, u, v, xx, xy, yy, opacity, color[3];
} Blob;

static void multiply(double left[3][3], double right[3][3])
{
    double product[3][3] = {0};

    for (int i = 0; i < 27; i++)
        product[i / 9][i / 3 % 3] += left[i / 9][i % 3] * right[i % 3][i / 3 % 3];
    memcpy(left, product, sizeof product);
}

/* By Rodrigues' formula, from the quaternion's axis and angle. */
static void rotation_of(const double *q, double rotation[3][3])
{
    const double sine = sqrt(q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    const double angle = 2 * atan2(sine, q[0]), n[3] = {q[1] / sine, q[2] / sine, q[3] / sine};
    const double cross[3][3] = {{0, -n[2], n[1]}, {n[2], 0, -n[0]}, {-n[1], n[0], 0}};

    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            rotation[i][k] =
                (i == k) * cos(angle) + sin(angle) * cross[i][k] + (1 - cos(angle)) * n[i] * n[k];
    }
}

/* The real spherical harmonic, from the Legendre functions with Condon and Shortley's sign. */
static double harmonic(int l, int m, const double direction[3])
{
    const int order = abs(m);
    const double z = direction[2], turn = atan2(direction[1], direction[0]);
    double before = 0, legendre = 1;

    for (int i = 1; i <= order; i++)
        legendre *= -(2 * i - 1) * sqrt(1 - z * z);
    for (int i = order + 1; i <= l; i++) {
        const double next = ((2 * i - 1) * z * legendre - (i + order - 1) * before) / (i - order);

        before = legendre;
        legendre = next;
    }
    legendre *= sqrt((2 * l + 1) / (4 * G_PI) * tgamma(l - order + 1) / tgamma(l + order + 1));
    if (m == 0)
        return legendre;
    return G_SQRT2 * legendre * (m > 0 ? cos(order * turn) : sin(order * turn));
}

static void shade(const double *numbers, const double offset[3], int degree, Blob *blob)
{
    const double length = hypot(hypot(offset[0], offset[1]), offset[2]);
    const double direction[3] = {offset[0] / length, offset[1] / length, offset[2] / length};

    for (gsize c = 0; c < 3; c++) {
        const double *next = PART(numbers, harmonics) + c * VS_SPLAT_HARMONICS;
        double color = 0.5 + PART(numbers, color)[c] * harmonic(0, 0, direction);

        for (int l = 1; l <= degree; l++) {
            for (int m = -l; m <= l; m++)
                color += *next++ * harmonic(l, m, direction);
        }
        blob->color[c] = fmax(color, 0);
    }
}

static Blob project(const double *numbers, const VsSplatView *view, VsSize size)
{
    const int sides[2] = {size.width, size.height};
    double offset[3], place[3] = {0}, pixel[2];
    double turn[3][3], rotation[3][3], scale[3][3] = {0}, drawn[3][3] = {0};

    for (int k = 0; k < 3; k++) {
        offset[k] = numbers[k] - view->eye[k];
        scale[k][k] = exp(PART(numbers, scale)[k]);
        for (int i = 0; i < 3; i++) {
            turn[i][k] = view->to_camera[i][k];
            place[i] += turn[i][k] * offset[k];
        }
    }
    for (int d = 0; d < 2; d++) {
        pixel[d] = view->focal[d] * place[d] / place[2] + view->centre[d];
        drawn[d][d] = view->focal[d] / place[2];
        drawn[d][2] =
            (view->centre[d] - CLAMP(pixel[d], -0.15 * sides[d] - 0.5, 1.15 * sides[d] - 0.5)) /
            place[2];
    }
    rotation_of(PART(numbers, rotation), rotation);
    multiply(drawn, turn);
    multiply(drawn, rotation);
    multiply(drawn, scale);

    Blob blob = {.depth = place[2], .u = pixel[0], .v = pixel[1], .xx = 0.3, .yy = 0.3};

    for (int k = 0; k < 3; k++) {
        blob.xx += drawn[0][k] * drawn[0][k];
        blob.xy += drawn[0][k] * drawn[1][k];
        blob.yy += drawn[1][k] * drawn[1][k];
    }
    blob.opacity = 1 / (1 + exp(-*PART(numbers, opacity)));
    shade(numbers, offset, view->degree, &blob);
    return blob;
}

static int compare_depths(gconstpointer a, gconstpointer b)
{
    const double first = ((const Blob *)a)->depth, second = ((const Blob *)b)->depth;

    return (first > second) - (first < second);
}

static void blend(const GArray *blobs, int x, int y, double color[3])
{
    double clear = 1;

    color[0] = color[1] = color[2] = 0;
    for (guint i = 0; i < blobs->len; i++) {
        const Blob *b = &g_array_index(blobs, Blob, i);
        const double dx = x - b->u, dy = y - b->v;
        const double squared = (b->yy * dx * dx - 2 * b->xy * dx * dy + b->xx * dy * dy) /
                               (b->xx * b->yy - b->xy * b->xy);
        const double alpha = squared > 12 ? 0 : fmin(0.99, b->opacity * exp(-squared / 2));

        if (alpha < 1.0 / 255)
            continue;
        if (clear * (1 - alpha) < 1e-4)
            return;
        for (int c = 0; c < 3; c++)
            color[c] += b->color[c] * alpha * clear;
        clear *= 1 - alpha;
    }
}

void vs_reference_splat(const double *numbers, const VsSplatView *view, VsSize size,
                        double *picture)
{
    g_autoptr(GArray) blobs = g_array_new(FALSE, FALSE, sizeof(Blob));

    for (int i = 0; i < view->count; i++, numbers += VS_GAUSSIAN_NUMBERS) {
        const Blob blob = project(numbers, view, size);

        if (blob.depth > 0.2)
            g_array_append_val(blobs, blob);
    }
    g_array_sort(blobs, compare_depths);
    for (int i = 0; i < size.width * size.height; i++, picture += 3)
        blend(blobs, i % size.width, i / size.width, picture);
}
