/* Under white light, tissue is red to yellow. Drapes and gowns are blue or green, and walls, lamps
 * and steel are grey. */
#include "engine/media/out-of-body.h"

enum {
    COLUMNS = 64,
    ROWS = 48,
    DARK = 40,
    GLARE = 235,
    GREY = 4,          /* levels by which the channels of a picture without colour differ */
    LEAST_LIT = 3,     /* these three are percentages */
    LEAST_TISSUE = 15, /* of what is lit; smoke and a trocar's wall leave little more */
    MOST_CLOTH = 25,   /* an inset or a glove is less */
};

static gboolean is_tissue(int red, int green, int blue)
{
    return (red * 100 >= green * 108 && red >= blue && MIN(green, blue) * 100 <= red * 85) ||
           (red >= green && blue * 10 < red * 7);
}

gboolean vs_image_is_out_of_body(const VsImage *image)
{
    int lit = 0, tissue = 0, cloth = 0, widest = 0;

    for (int i = 0; i < COLUMNS * ROWS; i++) {
        gsize x = (2 * (i % COLUMNS) + 1) * image->width / (2 * COLUMNS);
        gsize y = (2 * (i / COLUMNS) + 1) * image->height / (2 * ROWS);
        const guint8 *pixel = image->pixels + (y * image->width + x) * 3;
        int red = pixel[0], cool = MAX(pixel[1], pixel[2]), least = MIN(pixel[1], pixel[2]);
        int high = MAX(red, cool), low = MIN(red, least);

        widest = MAX(widest, high - low);
        if (high < DARK || low >= GLARE)
            continue;
        lit++;
        tissue += is_tissue(red, pixel[1], pixel[2]);
        cloth += cool * 4 > red * 5;
    }
    return widest > GREY && lit * 100 >= COLUMNS * ROWS * LEAST_LIT &&
           (tissue * 100 < lit * LEAST_TISSUE || cloth * 100 > lit * MOST_CLOTH);
}
