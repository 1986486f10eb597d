/* Under white light, tissue is red to yellow. Drapes and gowns are blue or green, and walls, lamps
 * and steel are grey. */
#include "engine/media/out-of-body.h"

#include <stdlib.h>

enum {
    COLUMNS = 64,
    ROWS = 48,
    DARK = 40,
    GLARE = 235,
    GREY = 4,          /* levels by which the channels of a picture without colour differ */
    LEAST_LIT = 3,     /* these three are percentages */
    LEAST_TISSUE = 15, /* of what is lit; smoke and a trocar's wall leave little more */
    MOST_CLOTH = 25,   /* an inset or a glove is less */
    APART = 4,         /* columns between two points whose hues are compared */
    SAME_HUE = 2,      /* percent by which the channels' shares then differ at most, in sum */
    LEAST_EVEN = 35,   /* percent of such pairs in a plain render; most real frames have 10 to 25 */
};

static const guint8 *point_of(const VsImage *image, int point)
{
    gsize x = (2 * (point % COLUMNS) + 1) * image->width / (2 * COLUMNS);
    gsize y = (2 * (point / COLUMNS) + 1) * image->height / (2 * ROWS);

    return image->pixels + (y * image->width + x) * 3;
}

static gboolean is_lit(const guint8 *pixel)
{
    return (pixel[0] >= DARK || pixel[1] >= DARK || pixel[2] >= DARK) &&
           (pixel[0] < GLARE || pixel[1] < GLARE || pixel[2] < GLARE);
}

static gboolean is_tissue(int red, int green, int blue)
{
    return (red * 100 >= green * 108 && red >= blue && MIN(green, blue) * 100 <= red * 85) ||
           (red >= green && blue * 10 < red * 7);
}

gboolean vs_image_is_out_of_body(const VsImage *image)
{
    int lit = 0, tissue = 0, cloth = 0, widest = 0;

    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const guint8 *pixel = point_of(image, i);
        int red = pixel[0], cool = MAX(pixel[1], pixel[2]), least = MIN(pixel[1], pixel[2]);
        int spread = MAX(red, cool) - MIN(red, least);

        widest = MAX(widest, spread);
        if (!is_lit(pixel))
            continue;
        lit++;
        tissue += is_tissue(red, pixel[1], pixel[2]);
        cloth += cool * 4 > red * 5;
    }
    return widest > GREY && lit * 100 >= COLUMNS * ROWS * LEAST_LIT &&
           (tissue * 100 < lit * LEAST_TISSUE || cloth * 100 > lit * MOST_CLOTH);
}

static gboolean have_same_hue(const guint8 *a, const guint8 *b)
{
    int sum_a = a[0] + a[1] + a[2], sum_b = b[0] + b[1] + b[2], difference = 0;

    for (int c = 0; c < 3; c++)
        difference += abs(a[c] * sum_b - b[c] * sum_a);
    return difference * 100 < sum_a * sum_b * SAME_HUE;
}

gboolean vs_image_is_mottled(const VsImage *image)
{
    int pairs = 0, even = 0;

    for (int i = 0; i < COLUMNS * ROWS; i++) {
        if (i % COLUMNS < APART)
            continue;

        const guint8 *a = point_of(image, i - APART), *b = point_of(image, i);

        if (is_lit(a) && is_lit(b)) {
            pairs++;
            even += have_same_hue(a, b);
        }
    }
    return pairs * 100 >= COLUMNS * ROWS * LEAST_LIT && even * 100 < pairs * LEAST_EVEN;
}
