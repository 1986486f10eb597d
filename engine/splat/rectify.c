#include "engine/splat/rectify.h"

#include "engine/base/error.h"
#include "engine/base/resize.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* Across the diagonal. A wider pinhole spends most of its pixels on the corners. */
#define WIDEST_VIEW (G_PI * 120 / 180)
#define NARROWEST_VIEW (G_PI * 10 / 180)

/* Odd, so that one sample lies at the centre of each pixel. */
enum { FINENESS = 3 };
enum { SEARCH_STEPS = 16, EDGE_SAMPLES = 32 };

static gboolean place_of(const VsLens *lens, const VsLens *pinhole, double x, double y,
                         double place[2])
{
    const double ray[3] = {(x - pinhole->cx) / pinhole->fx, (y - pinhole->cy) / pinhole->fy, 1.0};

    return vs_lens_project(lens, ray, place);
}

static gboolean sees_inside(const VsLens *lens, const VsLens *pinhole, VsBox box)
{
    for (int i = 0; i < 4 * (EDGE_SAMPLES + 1); i++) {
        const int sample = i / 4;
        const double along = (double)sample / EDGE_SAMPLES;
        const double x = (i % 4 < 2 ? along : i % 2) * pinhole->size.width;
        const double y = (i % 4 < 2 ? i % 2 : along) * pinhole->size.height;
        double place[2];

        if (!place_of(lens, pinhole, x - 0.5, y - 0.5, place) || place[0] < box.x ||
            place[1] < box.y || place[0] > box.x + box.width - 1 ||
            place[1] > box.y + box.height - 1)
            return FALSE;
    }
    return TRUE;
}

static gboolean choose_pinhole(const VsLens *lens, VsBox box, VsLens *pinhole, GError **error)
{
    double inside = NARROWEST_VIEW, outside = WIDEST_VIEW;

    for (int step = 0; step < SEARCH_STEPS; step++) {
        const double between = (inside + outside) / 2;

        *pinhole = vs_lens_pinhole(pinhole->size, between);
        *(sees_inside(lens, pinhole, box) ? &inside : &outside) = between;
    }
    *pinhole = vs_lens_pinhole(pinhole->size, inside);
    return sees_inside(lens, pinhole, box) ||
           vs_fail(error, VS_ERROR_BAD_INPUT,
                   _("The calibration does not fit the frames: its centre is not well inside "
                     "their picture"));
}

static VsPlanes *find_places(const VsLens *lens, const VsLens *pinhole)
{
    const VsSize size = {FINENESS * pinhole->size.width, FINENESS * pinhole->size.height};
    const VsLens fine = vs_lens_resized(pinhole, size);
    VsPlanes *places = vs_planes_new(size, 2);
    float *next = places->values;

    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            double place[2] = {0.0, 0.0};

            place_of(lens, &fine, x, y, place);
            *next++ = (float)place[0];
            *next++ = (float)place[1];
        }
    }
    return places;
}

VsRectifier *vs_rectifier_new(const VsLens *lens, VsBox box, VsSize size, GError **error)
{
    VsRectifier rectifier = {vs_lens_resized(lens, size), lens->size, NULL};

    if (vs_lens_distorts(lens) || box.width < lens->size.width || box.height < lens->size.height) {
        if (!choose_pinhole(lens, box, &rectifier.pinhole, error))
            return NULL;
        rectifier.places = find_places(lens, &rectifier.pinhole);
    }
    return g_memdup2(&rectifier, sizeof rectifier);
}

void vs_rectifier_free(VsRectifier *rectifier)
{
    g_clear_pointer(&rectifier->places, vs_planes_free);
    g_free(rectifier);
}

static VsImage *sample_finely(const VsPlanes *places, const VsImage *image, GError **error)
{
    g_autoptr(VsPlanes) source = vs_planes_new((VsSize){image->width, image->height}, 3);
    VsImage *fine = vs_image_new(places->width, places->height, error);

    for (gsize i = 0; i < 3 * vs_planes_pixels(source); i++)
        source->values[i] = image->pixels[i];
    for (gsize i = 0; fine && i < vs_planes_pixels(places); i++) {
        float color[3];

        vs_planes_sample(source, places->values[2 * i], places->values[(2 * i) + 1], color);
        for (gsize c = 0; c < 3; c++)
            fine->pixels[(3 * i) + c] = (guint8)lrintf(color[c]);
    }
    return fine;
}

VsImage *vs_rectify_image(const VsRectifier *rectifier, const VsImage *image, GError **error)
{
    if (!rectifier->places)
        return vs_image_resize(image, NULL, rectifier->pinhole.size, error);

    g_autoptr(VsImage) fine = sample_finely(rectifier->places, image, error);

    return fine ? vs_image_resize(fine, NULL, rectifier->pinhole.size, error) : NULL;
}

/* Where a pixel of the pinhole lies in the source, from 0 to 1 along an axis. */
static float share_along(const VsRectifier *rectifier, int x, int y, int axis)
{
    const VsPlanes *places = rectifier->places;
    const VsSize size = places ? rectifier->source : rectifier->pinhole.size;
    float place = (float)(axis == 0 ? x : y);

    if (places) {
        const gsize row = ((gsize)FINENESS * y) + (FINENESS / 2);
        const gsize column = ((gsize)FINENESS * x) + (FINENESS / 2);

        place = places->values[(2 * ((row * places->width) + column)) + axis];
    }
    return (place + 0.5F) / (float)(axis == 0 ? size.width : size.height);
}

VsPlanes *vs_rectify_depth(const VsRectifier *rectifier, const VsPlanes *depth)
{
    VsPlanes *result = vs_planes_new(rectifier->pinhole.size, 1);
    float *next = result->values;

    for (int y = 0; y < result->height; y++) {
        for (int x = 0; x < result->width; x++) {
            const int column = (int)(share_along(rectifier, x, y, 0) * (float)depth->width);
            const int row = (int)(share_along(rectifier, x, y, 1) * (float)depth->height);

            *next++ = depth->values[(CLAMP(row, 0, depth->height - 1) * depth->width) +
                                    CLAMP(column, 0, depth->width - 1)];
        }
    }
    return result;
}
