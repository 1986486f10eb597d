#include "engine/media/backdrop.h"

#include "engine/base/resize.h"
#include "engine/media/burnt-in-text.h"

#include <stdlib.h>

enum {
    LONGEST_SIDE = 1920,
    DARK = 32,       /* no bar is lighter */
    NOISE = 8,       /* levels by which a bar differs from its own colour */
    SPECKS = 50,     /* one pixel in so many of a bar's line may be anything */
    RIM = 3,         /* pixels at the frame's edge that recorders tint */
    LEAST_SHARE = 4, /* a picture under a quarter of the frame across is a dark scene */
    SLOPE = 4,       /* levels, below which a slope may be noise */
};

VsImage *vs_backdrop_sample(VsImage *frame, GError **error)
{
    int factor = (MAX(frame->width, frame->height) + LONGEST_SIDE - 1) / LONGEST_SIDE;
    VsSize size = {MAX(frame->width / factor, 1), MAX(frame->height / factor, 1)};

    return factor > 1 ? vs_image_resize(frame, NULL, size, error) : vs_image_ref(frame);
}

static void order(guint8 *restrict low, guint8 *restrict high, gsize count)
{
    for (gsize i = 0; i < count; i++) {
        guint8 first = low[i], second = high[i];

        low[i] = MIN(first, second);
        high[i] = MAX(first, second);
    }
}

/* Sorts each pixel's values through time, for their median, nearly the highest, and how far
 * the middle half of them spreads. */
static void rank(const GPtrArray *samples, VsImage *median, VsImage *high, VsImage *spread)
{
    enum { STRETCH = 1024 };
    gsize total = (gsize)median->width * median->height * 3;
    guint count = MIN(samples->len, VS_BACKDROP_SAMPLES);
    guint8 values[VS_BACKDROP_SAMPLES][STRETCH];

    for (gsize start = 0; start < total; start += STRETCH) {
        gsize length = MIN(STRETCH, total - start);

        for (guint i = 0; i < count; i++) {
            memcpy(values[i], ((VsImage *)samples->pdata[i])->pixels + start, length);
            for (guint j = i; j > 0; j--)
                order(values[j - 1], values[j], length);
        }
        memcpy(median->pixels + start, values[count / 2], length);
        memcpy(high->pixels + start, values[count - 1 - count / 8], length);
        for (gsize i = 0; i < length; i++)
            spread->pixels[start + i] = values[count - 1 - count / 4][i] - values[count / 4][i];
    }
}

static int slope(const VsImage *image, int x, int y, int step)
{
    const guint8 *green = image->pixels + ((gsize)y * image->width + x) * 3 + 1;

    return green[(gsize)step * 3] - green[0];
}

/* Under a still camera, the middle of each frame slopes as their median does. */
static gboolean scene_moves(const GPtrArray *samples, const VsImage *median)
{
    enum { FEWEST_SAMPLES = 8, STEPS = 120, MOST_ALIKE = 70 };
    int step = MAX(median->width / STEPS, 1);
    gsize slopes = 0, alike = 0;

    for (guint i = 0; i < samples->len; i++) {
        for (int y = median->height / 4; y < median->height * 3 / 4; y += step) {
            for (int x = median->width / 4; x < median->width * 3 / 4 - step; x += step) {
                int own = slope(samples->pdata[i], x, y, step);

                slopes += abs(own) >= SLOPE;
                alike += abs(own) >= SLOPE && own * slope(median, x, y, step) > 0;
            }
        }
    }
    return samples->len >= FEWEST_SAMPLES && alike * 100 < slopes * MOST_ALIKE;
}

/* The level that all of a line of pixels but a few specks stay within. */
static int level_of(const guint8 *first, gssize step, int count)
{
    int histogram[256] = {0}, level = 255;

    for (int i = 0; i < count; i++) {
        const guint8 *pixel = first + i * step;
        int higher = MAX(pixel[0], pixel[1]);

        histogram[MAX(higher, pixel[2])]++;
    }
    for (int above = histogram[level]; above * SPECKS <= count && level > 0;)
        above += histogram[--level];
    return level;
}

/* How many of `lines` are bar, going inward by `inward` from the one that starts at `first`. What
 * is no thicker than the tinted rim is no bar. */
static int measure_bar(const guint8 *first, gssize inward, int lines, gssize along, int length)
{
    int own = level_of(first + MIN(RIM, lines - 1) * inward, along, length), end = RIM;

    while (end < lines && level_of(first + end * inward, along, length) <= MIN(own + NOISE, DARK))
        end++;
    return end > RIM ? end : 0;
}

/* So that text on a bar does not save it. */
static void blacken(VsImage *image, const GArray *boxes)
{
    for (guint i = 0; i < boxes->len; i++) {
        VsBox box = g_array_index(boxes, VsBox, i);

        for (gsize y = box.y; y < (gsize)box.y + box.height; y++)
            memset(image->pixels + (y * image->width + box.x) * 3, 0, (gsize)box.width * 3);
    }
}

static VsBox find_picture(const VsImage *high)
{
    int width = high->width, height = high->height;
    gssize row = (gssize)width * 3;
    int left = measure_bar(high->pixels, 3, width, row, height);
    int right = measure_bar(high->pixels + row - 3, -3, width, row, height);
    int top = measure_bar(high->pixels, row, height, 3, width);
    int bottom = measure_bar(high->pixels + (height - 1) * row, -row, height, 3, width);
    VsBox box = {left, top, width - left - right, height - top - bottom};

    if (box.width * LEAST_SHARE < width || box.height * LEAST_SHARE < height)
        return (VsBox){0, 0, width, height};
    return box;
}

static VsBox enlarge(VsBox box, const VsImage *from, VsSize to)
{
    int x = box.x * to.width / from->width, y = box.y * to.height / from->height;
    int right = ((box.x + box.width) * to.width + from->width - 1) / from->width;
    int bottom = ((box.y + box.height) * to.height + from->height - 1) / from->height;

    return (VsBox){x, y, right - x, bottom - y};
}

gboolean vs_backdrop_find(VsBackdrop *backdrop, const GPtrArray *samples, VsSize size,
                          GError **error)
{
    *backdrop = (VsBackdrop){{0, 0, size.width, size.height}, NULL};
    if (samples->len == 0) {
        backdrop->text = g_array_new(FALSE, FALSE, sizeof(VsBox));
        return TRUE;
    }

    const VsImage *first = samples->pdata[0];
    g_autoptr(VsImage) median = vs_image_new(first->width, first->height, error);
    g_autoptr(VsImage) high = median ? vs_image_new(first->width, first->height, error) : NULL;
    g_autoptr(VsImage) spread = high ? vs_image_new(first->width, first->height, error) : NULL;

    if (!spread)
        return FALSE;
    rank(samples, median, high, spread);
    backdrop->text = vs_text_find(median, scene_moves(samples, median) ? spread : NULL);
    blacken(high, backdrop->text);

    VsBox *picture = &backdrop->picture;

    *picture = enlarge(find_picture(high), first, size);
    picture->width -= picture->width < size.width && picture->width > 1 ? picture->width % 2 : 0;
    picture->height -=
        picture->height < size.height && picture->height > 1 ? picture->height % 2 : 0;
    for (guint i = 0; i < backdrop->text->len; i++) {
        VsBox *box = &g_array_index(backdrop->text, VsBox, i);

        *box = enlarge(*box, first, size);
    }
    return TRUE;
}

void vs_backdrop_clear(VsBackdrop *backdrop)
{
    g_clear_pointer(&backdrop->text, g_array_unref);
}
