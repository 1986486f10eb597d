#include "engine/segment/patchwork.h"

#include "engine/base/planes.h"

#include <math.h>

enum { PLACES_TRIED = 6, PROBE_STEP = 7, CLASS_PROBES = 512 };

typedef struct {
    float x, y;
} Point;

/* From the picture's pixels to a frame's: `from` lands on `to`. */
typedef struct {
    const VsCachedFrame *frame;
    Point from, to;
    float xx, xy, yx, yy;
} View;

typedef struct {
    VsRandom random;
    VsSize size;
    VsPlanes *colors;
    guint32 *classes;
    float roll;     /* of all views, in radians */
    gboolean whole; /* the ground is all of its frame, from edge to edge */
} Work;

static float between(Work *work, float low, float high)
{
    return low + ((high - low) * vs_random_uniform(&work->random));
}

/* A `zoom` of 1 shows all of the frame. */
static View random_view(Work *work, const VsCachedFrame *frame, float zoom, float largest_turn)
{
    const float turn = work->roll + between(work, -largest_turn, largest_turn);
    const float mirror = vs_random_below(&work->random, 2) == 1 ? -1.0F : 1.0F;
    const float across = mirror * (float)frame->size.width / (float)work->size.width / zoom;
    const float down = (float)frame->size.height / (float)work->size.height / zoom;

    return (View){.frame = frame,
                  .xx = across * cosf(turn),
                  .xy = -across * sinf(turn),
                  .yx = down * sinf(turn),
                  .yy = down * cosf(turn)};
}

/* Fails outside the frame. */
static inline gboolean locate(const View *view, int x, int y, Point *at)
{
    const Point offset = {(float)x - view->from.x, (float)y - view->from.y};

    at->x = view->to.x + (view->xx * offset.x) + (view->xy * offset.y);
    at->y = view->to.y + (view->yx * offset.x) + (view->yy * offset.y);
    return at->x >= 0.0F && at->x < (float)(view->frame->size.width - 1) && at->y >= 0.0F &&
           at->y < (float)(view->frame->size.height - 1);
}

static inline guint32 class_at(const View *view, int x, int y)
{
    const VsCachedFrame *frame = view->frame;
    Point at;

    if (!locate(view, x, y, &at))
        return VS_NO_CLASS;
    return frame->pixels[((gsize)(at.y + 0.5F) * frame->size.width) + (gsize)(at.x + 0.5F)] >> 24;
}

static inline void blend_in(const View *view, int x, int y, float share, float *color)
{
    Point at;

    if (!locate(view, x, y, &at))
        return;

    const guint32 *upper =
        view->frame->pixels + ((gsize)at.y * view->frame->size.width) + (gsize)at.x;
    const guint32 *lower = upper + view->frame->size.width;
    const float across = at.x - (float)(int)at.x;
    const float down = at.y - (float)(int)at.y;

    for (int c = 0, shift = 0; c < 3; c++, shift += 8) {
        const float above = ((1.0F - across) * (float)((upper[0] >> shift) & 0xffU)) +
                            (across * (float)((upper[1] >> shift) & 0xffU));
        const float below = ((1.0F - across) * (float)((lower[0] >> shift) & 0xffU)) +
                            (across * (float)((lower[1] >> shift) & 0xffU));

        color[c] += share * (above + (down * (below - above)) - color[c]);
    }
}

static View whole_view(Work *work, const VsCachedFrame *frame)
{
    /* Just enough zoom that no edge falls outside. */
    View view = random_view(work, frame, 1.001F, 0.0F);

    view.from =
        (Point){0.5F * (float)(work->size.width - 1), 0.5F * (float)(work->size.height - 1)};
    view.to =
        (Point){0.5F * (float)(frame->size.width - 1), 0.5F * (float)(frame->size.height - 1)};
    return view;
}

static View partial_view(Work *work, const VsCachedFrame *frame)
{
    const float zoom = between(work, 0.95F, 1.35F);
    const float room = 0.5F * fabsf(1.0F - (1.0F / zoom));
    View view = random_view(work, frame, zoom, 0.15F);

    view.from = (Point){0.5F * (float)work->size.width, 0.5F * (float)work->size.height};
    view.to.x = (float)frame->size.width * (0.5F + between(work, -room, room));
    view.to.y = (float)frame->size.height * (0.5F + between(work, -room, room));
    return view;
}

static void lay_ground(Work *work, const VsCachedFrame *frame)
{
    const View view = (work->whole ? whole_view : partial_view)(work, frame);

    for (int y = 0, i = 0; y < work->size.height; y++) {
        for (int x = 0; x < work->size.width; x++, i++) {
            work->classes[i] = class_at(&view, x, y);
            blend_in(&view, x, y, 1.0F, work->colors->values + (3 * (gsize)i));
        }
    }
}

/* A random pixel whose class, after `shift`, is `*class`. If that is none yet, it becomes one of
 * those present, so that small classes come up more often than their area would have it. */
static Point random_place(Work *work, const guint32 *pixels, VsSize size, int shift, guint32 *class)
{
    guint32 probes[CLASS_PROBES];
    guint counts[VS_NO_CLASS + 1] = {0};
    guint32 place = 0;
    float total = 0.0F;

    for (int i = 0; i < CLASS_PROBES; i++) {
        probes[i] = vs_random_below(&work->random, (guint32)(size.width * size.height));
        counts[pixels[probes[i]] >> shift]++;
    }
    for (int i = 0; i < CLASS_PROBES; i++) {
        const guint32 found = pixels[probes[i]] >> shift;

        if (found == VS_NO_CLASS || (*class != VS_NO_CLASS && found != *class))
            continue;

        const float weight = 1.0F / sqrtf((float)counts[found]);

        total += weight;
        if (between(work, 0.0F, total) <= weight)
            place = probes[i];
    }
    *class = *class == VS_NO_CLASS ? pixels[place] >> shift : *class;
    return (Point){(float)(place % size.width), floorf((float)place / (float)size.width)};
}

/* Where a patch may go: an oval, all of it or only where it lies on one class. A large oval thus
 * leaves the shape to that class, or else to the patch's own. Returns its centre. */
static Point draw_outline(Work *work, VsPlanes *outline)
{
    const float side = (float)MIN(work->size.width, work->size.height);
    const float growth = vs_random_below(&work->random, 2) == 1 ? 3.0F : 1.0F;
    const float length = growth * side * between(work, 0.1F, 0.4F);
    const float breadth = growth * side * between(work, 0.06F, 0.22F);
    const float turn = between(work, 0.0F, (float)G_PI);
    const Point axis = {cosf(turn), sinf(turn)};
    const gboolean on_one_class = vs_random_below(&work->random, 3) > 0;
    guint32 class = VS_NO_CLASS;
    const Point centre = random_place(work, work->classes, work->size, 0, &class);

    for (int y = 0, i = 0; y < work->size.height; y++) {
        for (int x = 0; x < work->size.width; x++, i++) {
            const Point offset = {(float)x - centre.x, (float)y - centre.y};
            const float along = ((offset.x * axis.x) + (offset.y * axis.y)) / length;
            const float across = ((offset.y * axis.x) - (offset.x * axis.y)) / breadth;

            outline->values[i] = (float)((along * along) + (across * across) < 1.0F &&
                                         (!on_one_class || work->classes[i] == class));
        }
    }
    return centre;
}

/* Of a few views of one of the donor's classes, the one that fills most of the outline. */
static View choose_view(Work *work, const VsCachedFrame *donor, const VsPlanes *outline,
                        Point centre, guint32 *class)
{
    View best = {0};
    int most = -1;

    for (int i = 0; i < PLACES_TRIED; i++) {
        View view = random_view(work, donor, between(work, 0.9F, 1.6F), (float)G_PI);
        int filled = 0;

        view.from = centre;
        view.to = random_place(work, donor->pixels, donor->size, 24, class);
        for (int y = 0; y < work->size.height; y += PROBE_STEP) {
            for (int x = 0; x < work->size.width; x += PROBE_STEP) {
                filled += outline->values[(y * work->size.width) + x] > 0.0F &&
                          class_at(&view, x, y) == *class;
            }
        }
        if (filled > most) {
            most = filled;
            best = view;
        }
    }
    return best;
}

static void paste(Work *work, const VsCachedFrame *donor)
{
    g_autoptr(VsPlanes) shares = vs_planes_new(work->size, 1);
    const Point centre = draw_outline(work, shares);
    guint32 class = VS_NO_CLASS;
    const View view = choose_view(work, donor, shares, centre, &class);

    if (class == VS_NO_CLASS)
        return;
    for (int y = 0, i = 0; y < work->size.height; y++) {
        for (int x = 0; x < work->size.width; x++, i++) {
            if (shares->values[i] > 0.0F && class_at(&view, x, y) == class)
                work->classes[i] = class;
            else
                shares->values[i] = 0.0F;
        }
    }
    vs_planes_blur(shares, between(work, 0.4F, 2.0F));
    for (int y = 0, i = 0; y < work->size.height; y++) {
        for (int x = 0; x < work->size.width; x++, i++) {
            if (shares->values[i] > 0.01F)
                blend_in(&view, x, y, shares->values[i], work->colors->values + (3 * (gsize)i));
        }
    }
}

static void relight_and_pack(Work *work)
{
    const float exponent = between(work, 0.8F, 1.25F);
    const float brightness = between(work, 0.75F, 1.25F);
    guint32 levels[3][256];

    for (int c = 0; c < 3; c++) {
        const float gain = 255.0F * brightness * between(work, 0.9F, 1.1F);

        for (int level = 0; level < 256; level++)
            levels[c][level] = (guint32)fminf(255.0F, gain * powf((float)level / 255.0F, exponent));
    }
    for (gsize i = 0; i < vs_planes_pixels(work->colors); i++) {
        const float *color = work->colors->values + (3 * i);

        work->classes[i] <<= 24;
        for (int c = 0; c < 3; c++)
            work->classes[i] |= levels[c][(int)(color[c] + 0.5F)] << (8 * c);
    }
}

static void paint(Work work, VsCachedFrame *const *frames, int donors, guint32 *pixels)
{
    g_autoptr(VsPlanes) colors = vs_planes_new(work.size, 3);

    work.colors = colors;
    work.classes = pixels;
    lay_ground(&work, frames[0]);
    for (int i = 1; i <= donors; i++)
        paste(&work, frames[i]);
    /* A small generator's pictures are soft, which changes no class. */
    if (vs_random_below(&work.random, 4) == 0)
        vs_planes_blur(colors, between(&work, 0.5F, 1.5F));
    relight_and_pack(&work);
}

void vs_patchwork(VsCachedFrame *const *frames, int donors, VsRandom random, VsSize size,
                  guint32 *pixels)
{
    paint((Work){.random = random, .size = size}, frames, donors, pixels);
}

void vs_rolled_view(VsCachedFrame *frame, VsRandom random, VsSize size, guint32 *pixels)
{
    /* Other turns would leave the corners empty. */
    const float roll = (float)G_PI_2 * (float)vs_random_below(&random, 4);
    /* A real frame is whole, or cut to its field of view. */
    const gboolean whole = vs_random_below(&random, 2) == 0;

    paint((Work){.random = random, .size = size, .roll = roll, .whole = whole}, &frame, 0, pixels);
}

gboolean vs_patchwork_picture(VsCachedFrame *const *frames, int donors, VsRandom random,
                              VsImage **picture, VsMask **labels, GError **error)
{
    const VsSize size = frames[0]->size;

    *picture = vs_image_new(size.width, size.height, error);
    *labels = *picture ? vs_mask_new(size.width, size.height, error) : NULL;
    if (!*labels)
        return FALSE;
    vs_patchwork(frames, donors, random, size, (*labels)->values);
    for (gsize i = 0; i < (gsize)size.width * size.height; i++) {
        for (int c = 0; c < 3; c++, (*labels)->values[i] >>= 8)
            (*picture)->pixels[(3 * i) + c] = (guint8)(*labels)->values[i];
    }
    return TRUE;
}
