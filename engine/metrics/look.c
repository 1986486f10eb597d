#include "engine/metrics/look.h"

#include "engine/base/resize.h"

#include <math.h>

enum { BRIGHTNESS, RED_GREEN, YELLOW_BLUE, FINE_DETAIL, COARSE_DETAIL, PLANES };
enum { COLOR_PLANES = FINE_DETAIL };
/* A histogram reaches from -255 to 255. */
enum { BINS_PER_LEVEL = 4, BINS = 512 * BINS_PER_LEVEL };

#define FINE_BLUR 1.0F
#define COARSE_BLUR 4.0F
/* Below this spread, in levels, there is nothing but rounding. */
#define FLAT 0.5

static const VsSize sketch_size = {160, 96};

struct VsLook {
    double shares[PLANES][BINS];
};

VsPlanes *vs_sketch(const VsImage *image, const VsBox *box, GError **error)
{
    g_autoptr(VsImage) small = vs_image_resize(image, box, sketch_size, error);

    if (!small)
        return NULL;

    VsPlanes *sketch = vs_planes_new(sketch_size, PLANES);
    g_autoptr(VsPlanes) fine = vs_planes_new(sketch_size, 1);

    for (gsize i = 0; i < vs_planes_pixels(sketch); i++) {
        const float red = small->pixels[3 * i], green = small->pixels[(3 * i) + 1];
        const float blue = small->pixels[(3 * i) + 2];
        float *pixel = sketch->values + (i * PLANES);

        pixel[BRIGHTNESS] = fine->values[i] = (0.299F * red) + (0.587F * green) + (0.114F * blue);
        pixel[RED_GREEN] = 0.5F * (red - green);
        pixel[YELLOW_BLUE] = (0.25F * (red + green)) - (0.5F * blue);
    }

    g_autoptr(VsPlanes) coarse = vs_planes_copy(fine);

    vs_planes_blur(fine, FINE_BLUR);
    vs_planes_blur(coarse, COARSE_BLUR);
    for (gsize i = 0; i < vs_planes_pixels(sketch); i++) {
        float *pixel = sketch->values + (i * PLANES);

        pixel[FINE_DETAIL] = pixel[BRIGHTNESS] - fine->values[i];
        pixel[COARSE_DETAIL] = fine->values[i] - coarse->values[i];
    }
    return sketch;
}

static double correlation(const VsPlanes *first, const VsPlanes *second, int plane)
{
    const double count = (double)vs_planes_pixels(first);
    double a = 0, b = 0, aa = 0, bb = 0, ab = 0;

    for (gsize i = plane; i < vs_planes_pixels(first) * PLANES; i += PLANES) {
        const double x = first->values[i], y = second->values[i];

        a += x;
        b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    aa -= a * a / count;
    bb -= b * b / count;
    return MIN(aa, bb) < FLAT * FLAT * count ? 0 : (ab - (a * b / count)) / sqrt(aa * bb);
}

double vs_brightness_correlation(const VsPlanes *first, const VsPlanes *second)
{
    return correlation(first, second, BRIGHTNESS);
}

double vs_detail_correlation(const VsPlanes *first, const VsPlanes *second)
{
    return (correlation(first, second, FINE_DETAIL) + correlation(first, second, COARSE_DETAIL)) /
           2;
}

typedef struct {
    double count, sum, squares;
} Moments;

static void add_moment(Moments *moments, double value, double times)
{
    moments->count += times;
    moments->sum += times * value;
    moments->squares += times * value * value;
}

static double variance_of(Moments moments)
{
    const double mean = moments.sum / moments.count;

    return MAX((moments.squares / moments.count) - (mean * mean), 0.0);
}

static double value_at(const GPtrArray *sketches, guint picture, gsize pixel, int plane)
{
    return ((const VsPlanes *)sketches->pdata[picture])->values[(pixel * PLANES) + plane];
}

double vs_contrast_within(const GPtrArray *sketches)
{
    double sum = 0;

    for (guint i = 0; i < sketches->len * COLOR_PLANES; i++) {
        Moments moments = {0};

        for (gsize pixel = 0; pixel < vs_planes_pixels(sketches->pdata[0]); pixel++)
            add_moment(&moments,
                       value_at(sketches, i / COLOR_PLANES, pixel, (int)(i % COLOR_PLANES)), 1);
        sum += variance_of(moments);
    }
    return sqrt(sum / sketches->len);
}

double vs_contrast_between(const GPtrArray *sketches)
{
    const gsize pixels = vs_planes_pixels(sketches->pdata[0]);
    double sum = 0;

    for (gsize i = 0; i < pixels * COLOR_PLANES; i++) {
        Moments moments = {0};

        for (guint picture = 0; picture < sketches->len; picture++)
            add_moment(&moments,
                       value_at(sketches, picture, i / COLOR_PLANES, (int)(i % COLOR_PLANES)), 1);
        sum += variance_of(moments);
    }
    return sqrt(sum / (double)pixels);
}

VsLook *vs_look_new(const GPtrArray *sketches)
{
    VsLook *look = g_new0(VsLook, 1);

    for (guint picture = 0; picture < sketches->len; picture++) {
        const VsPlanes *sketch = sketches->pdata[picture];
        const double share = 1.0 / (double)(sketches->len * vs_planes_pixels(sketch));

        for (gsize i = 0; i < vs_planes_pixels(sketch) * PLANES; i++)
            look->shares[i % PLANES][(int)((sketch->values[i] + 256.0F) * BINS_PER_LEVEL)] += share;
    }
    return look;
}

void vs_look_free(VsLook *look)
{
    g_free(look);
}

double vs_look_distance(const VsLook *look, const VsLook *real)
{
    double sum = 0;

    for (int plane = 0; plane < PLANES; plane++) {
        Moments moments = {0};
        double carried = 0, work = 0;

        for (int bin = 0; bin < BINS; bin++) {
            add_moment(&moments, bin, real->shares[plane][bin]);
            carried += look->shares[plane][bin] - real->shares[plane][bin];
            work += fabs(carried);
        }
        sum += work / MAX(sqrt(variance_of(moments)), FLAT * BINS_PER_LEVEL);
    }
    return sum / PLANES;
}
