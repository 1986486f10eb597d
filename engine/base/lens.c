#include "engine/base/lens.h"

#include <math.h>

enum { NEWTON_STEPS = 40 };
enum { STRETCH_C = 5, STRETCH_D, STRETCH_E };
static const double PRECISION = 1e-9, NUDGE = 1e-6;

const char *vs_lens_model_name(VsLensModel model)
{
    static const char *const names[] = {"pinhole", "fisheye", "scaramuzza"};

    return names[model];
}

const char *const *vs_lens_term_names(VsLensModel model)
{
    static const char *const names[][VS_LENS_TERMS + 1] = {
        {"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"},
        {"k1", "k2", "k3", "k4"},
        {"a0", "a1", "a2", "a3", "a4", "c", "d", "e"},
    };

    return names[model];
}

VsLens vs_lens_pinhole(VsSize size, double view_angle)
{
    double focal = hypot(size.width, size.height) / 2 / tan(view_angle / 2);

    return (VsLens){.size = size,
                    .fx = focal,
                    .fy = focal,
                    .cx = (size.width - 1) / 2.0,
                    .cy = (size.height - 1) / 2.0};
}

gboolean vs_lens_distorts(const VsLens *lens)
{
    gboolean distorts = lens->model != VS_LENS_PINHOLE;

    for (int i = 0; i < VS_LENS_TERMS; i++)
        distorts |= lens->terms[i] != 0;
    return distorts;
}

VsLens vs_lens_resized(const VsLens *lens, VsSize size)
{
    double across = (double)size.width / lens->size.width;
    double down = (double)size.height / lens->size.height;
    VsLens resized = *lens;

    resized.size = size;
    resized.fx *= across;
    resized.fy *= down;
    resized.cx = (lens->cx + 0.5) * across - 0.5;
    resized.cy = (lens->cy + 0.5) * down - 0.5;
    if (lens->model == VS_LENS_SCARAMUZZA) {
        for (int power = 0; power < STRETCH_C; power++)
            resized.terms[power] *= pow(down, 1 - power);
        resized.terms[STRETCH_C] *= across / down;
        resized.terms[STRETCH_D] *= across / down;
    }
    return resized;
}

/* Each model is a closed form in one direction, and is solved for the other. */
typedef void (*Mapping)(const double *terms, const double from[2], double to[2]);

/* From the plane z = 1 to the sensor. */
static void distort_pinhole(const double *terms, const double from[2], double to[2])
{
    const double *k = terms, x = from[0], y = from[1], r2 = x * x + y * y;
    double radial =
        (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));

    to[0] = x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x);
    to[1] = y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y;
}

/* From a bearing, whose length is the angle from the axis, to the sensor. */
static void distort_fisheye(const double *terms, const double from[2], double to[2])
{
    const double *k = terms, a2 = from[0] * from[0] + from[1] * from[1];
    double radial = 1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])));

    to[0] = from[0] * radial;
    to[1] = from[1] * radial;
}

static void bearing_of(double x, double y, double z, double bearing[2])
{
    double aside = sqrt(x * x + y * y), scale = aside > 0 ? atan2(aside, z) / aside : 0;

    bearing[0] = x * scale;
    bearing[1] = y * scale;
}

/* From the sensor, in units of a0, to a bearing. */
static void undistort_scaramuzza(const double *terms, const double from[2], double to[2])
{
    const double *a = terms, r = a[0] * sqrt(from[0] * from[0] + from[1] * from[1]);

    bearing_of(from[0], from[1], 1 + r * (a[1] + r * (a[2] + r * (a[3] + r * a[4]))) / a[0], to);
}

/* Newton's method, which gives up where the mapping has turned over. */
static gboolean solve(Mapping map, const double *terms, const double wanted[2], double at[2])
{
    at[0] = at[1] = 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double here[2], right[2], below[2];

        map(terms, at, here);

        double miss_x = wanted[0] - here[0], miss_y = wanted[1] - here[1];

        map(terms, (double[]){at[0] + NUDGE, at[1]}, right);
        map(terms, (double[]){at[0], at[1] + NUDGE}, below);

        double xx = right[0] - here[0], xy = below[0] - here[0];
        double yx = right[1] - here[1], yy = below[1] - here[1], area = xx * yy - xy * yx;

        if (!(area > 0 && xx > 0))
            return FALSE;
        if (fabs(miss_x) + fabs(miss_y) < PRECISION)
            return TRUE;

        double move_x = NUDGE * (yy * miss_x - xy * miss_y) / area;
        double move_y = NUDGE * (xx * miss_y - yx * miss_x) / area;
        /* Short steps cannot leap over a fold. */
        double share = MIN(1, 0.3 * (1 + fabs(at[0]) + fabs(at[1])) / hypot(move_x, move_y));

        at[0] += share * move_x;
        at[1] += share * move_y;
    }
    return FALSE;
}

/* The rows of the matrix that takes the sensor's plane to pixels. */
static void stretch_of(const VsLens *lens, double stretch[4])
{
    const double *t = lens->terms;
    gboolean skewed = lens->model == VS_LENS_SCARAMUZZA;

    stretch[0] = skewed ? t[0] * t[STRETCH_C] : lens->fx;
    stretch[1] = skewed ? t[0] * t[STRETCH_D] : 0;
    stretch[2] = skewed ? t[0] * t[STRETCH_E] : 0;
    stretch[3] = skewed ? t[0] : lens->fy;
}

gboolean vs_lens_ray(const VsLens *lens, double x, double y, double ray[3])
{
    double s[4];

    stretch_of(lens, s);

    double area = s[0] * s[3] - s[1] * s[2], right = x - lens->cx, down = y - lens->cy;
    double sensor[2] = {(s[3] * right - s[1] * down) / area, (s[0] * down - s[2] * right) / area};
    double at[2] = {sensor[0], sensor[1]};
    gboolean flat = lens->model == VS_LENS_PINHOLE;

    if (lens->model == VS_LENS_SCARAMUZZA)
        undistort_scaramuzza(lens->terms, sensor, at);
    else if (vs_lens_distorts(lens) &&
             !solve(flat ? distort_pinhole : distort_fisheye, lens->terms, sensor, at))
        return FALSE;

    double aside = sqrt(at[0] * at[0] + at[1] * at[1]);
    double scale = flat || aside == 0 ? 1 / sqrt(1 + aside * aside) : sin(aside) / aside;

    ray[0] = at[0] * scale;
    ray[1] = at[1] * scale;
    ray[2] = flat ? scale : cos(aside);
    return flat || aside < G_PI;
}

gboolean vs_lens_project(const VsLens *lens, const double point[3], double pixel[2])
{
    gboolean flat = lens->model == VS_LENS_PINHOLE;
    double at[2] = {point[0] / point[2], point[1] / point[2]}, sensor[2], back[2], s[4];

    if (!flat)
        bearing_of(point[0], point[1], point[2], at);
    if (point[2] <= 0 && (flat || (at[0] == 0 && at[1] == 0)))
        return FALSE;
    if (lens->model == VS_LENS_SCARAMUZZA) {
        if (!solve(undistort_scaramuzza, lens->terms, at, sensor))
            return FALSE;
    } else {
        Mapping distort = flat ? distort_pinhole : distort_fisheye;

        /* Far outside the view, a polynomial turns back into the frame. */
        distort(lens->terms, at, sensor);
        if (vs_lens_distorts(lens) && !(solve(distort, lens->terms, sensor, back) &&
                                        hypot(back[0] - at[0], back[1] - at[1]) < 1e-4))
            return FALSE;
    }
    stretch_of(lens, s);
    pixel[0] = lens->cx + s[0] * sensor[0] + s[1] * sensor[1];
    pixel[1] = lens->cy + s[2] * sensor[0] + s[3] * sensor[1];
    return TRUE;
}
