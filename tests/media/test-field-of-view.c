#include "engine/media/field-of-view.h"
#include "tests/media/samples.h"

#include <math.h>

enum { WIDTH = 640, HEIGHT = 360 };

static const VsBox whole = {0, 0, WIDTH, HEIGHT};

static void fill(VsImage *image, VsBox box, guint32 color)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            for (int c = 0; c < 3; c++)
                image->pixels[(y * WIDTH + x) * 3 + c] = color >> (16 - 8 * c) & 255;
}

static VsImage *new_tissue(void)
{
    VsImage *image = vs_image_new(WIDTH, HEIGHT, NULL);

    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            fill(image, (VsBox){x, y, 1, 1}, 0xa05040 + 0x010101 * ((x / 9 + y / 7) % 5 * 8));
    return image;
}

static void add_noise(VsImage *image, int levels)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(5);

    for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
        int level = image->pixels[i] + g_rand_int_range(dice, -levels, levels + 1);

        image->pixels[i] = CLAMP(level, 0, 255);
    }
}

typedef struct {
    int x, y, radius;
} Circle;

static void add_border(VsImage *image, Circle circle, guint32 color)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (hypot(x - circle.x, y - circle.y) > circle.radius)
                fill(image, (VsBox){x, y, 1, 1}, color);
}

/* Fades to black towards a point, as tissue does far from the light. */
static void add_shadow(VsImage *image, Circle circle)
{
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
        int x = i / 3 % WIDTH, y = i / 3 / WIDTH;
        double light = hypot(x - circle.x, y - circle.y) / circle.radius * 1.5 - 0.5;

        image->pixels[i] = (guint8)(image->pixels[i] * CLAMP(light, 0, 1));
    }
}

static int largest_area_in(Circle circle)
{
    int best = 0;

    for (int top = 0; top < HEIGHT; top++) {
        for (int bottom = top; bottom < HEIGHT; bottom++) {
            int rise = MAX(ABS(top - circle.y), ABS(bottom - circle.y));
            int half = (int)sqrt(MAX(circle.radius * circle.radius - rise * rise, 0));
            int width = MIN(circle.x + half, WIDTH) - MAX(circle.x - half, 0);

            best = MAX(best, width * (bottom - top + 1));
        }
    }
    return best;
}

static void assert_fills_circle(const VsImage *image, Circle circle)
{
    VsBox box = vs_field_of_view(image);

    for (int corner = 0; corner < 4; corner++) {
        int x = box.x + corner % 2 * (box.width - 1), y = box.y + corner / 2 * (box.height - 1);

        g_assert_cmpfloat(hypot(x - circle.x, y - circle.y), <=, circle.radius);
    }
    g_assert_cmpfloat((double)box.width * box.height, >=, largest_area_in(circle) * 0.8);
}

static void assert_whole(const VsImage *image)
{
    VsBox box = vs_field_of_view(image);

    g_assert_cmpint(box.width, ==, image->width);
    g_assert_cmpint(box.height, ==, image->height);
}

static void test_circles(void)
{
    static const guint32 colors[] = {0x000000, 0x101010, 0x140000, 0x404040};
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);

    for (int round = 0; round < 16; round++) {
        g_autoptr(VsImage) image = new_tissue();
        Circle circle = {g_rand_int_range(dice, 290, 350), g_rand_int_range(dice, 160, 200),
                         g_rand_int_range(dice, 150, 320)};

        add_border(image, circle, colors[round % 4]);
        add_noise(image, 4);
        assert_fills_circle(image, circle);
    }
}

static void test_overlays_in_border(void)
{
    g_autoptr(VsImage) image = new_tissue();
    Circle circle = {330, 180, 220};

    add_border(image, circle, 0);
    fill(image, (VsBox){0, 280, 90, 80}, 0x30c0a0);
    for (int letter = 0; letter < 30; letter++)
        fill(image, (VsBox){20 + letter % 15 * 5, 20 + letter / 15 * 14, 2, 9}, 0xffffff);
    assert_fills_circle(image, circle);
}

static void test_tinted_edge(void)
{
    g_autoptr(VsImage) image = new_tissue();
    Circle circle = {320, 180, 220};

    add_border(image, circle, 0x101010);
    fill(image, (VsBox){0, 0, 2, HEIGHT}, 0x0a240a);
    assert_fills_circle(image, circle);
}

static void test_dark_tissue_in_view(void)
{
    g_autoptr(VsImage) image = new_tissue();
    Circle circle = {320, 180, 260};

    add_shadow(image, (Circle){320, 150, 120});
    add_border(image, circle, 0);
    assert_fills_circle(image, circle);
}

static void test_bars(void)
{
    g_autoptr(VsImage) image = new_tissue();

    fill(image, (VsBox){0, 0, 100, HEIGHT}, 0);
    fill(image, (VsBox){560, 0, 80, HEIGHT}, 0);
    fill(image, (VsBox){0, 340, WIDTH, 20}, 0);

    VsBox box = vs_field_of_view(image);

    g_assert_true(box.x >= 100 && box.x + box.width <= 560 && box.width >= 440);
    g_assert_true(box.y == 0 && box.height <= 340 && box.height >= 330);
}

static void test_no_border(void)
{
    g_autoptr(VsImage) image = new_tissue();
    g_autoptr(VsImage) tiny = vs_image_new(1, 1, NULL);

    assert_whole(tiny);
    assert_whole(image);
    for (int corner = 0; corner < 4; corner++) {
        add_shadow(image, (Circle){corner % 2 * WIDTH, corner / 2 * HEIGHT, 240});
        assert_whole(image);
    }
}

static void test_blank(void)
{
    static const guint32 colors[] = {0x000000, 0x101010, 0x0000ff, 0xffffff};
    g_autoptr(VsImage) image = new_tissue();

    g_assert_false(vs_image_is_blank(image));
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
        image->pixels[i] /= 8;
    add_shadow(image, (Circle){0, 0, 200});
    g_assert_false(vs_image_is_blank(image));
    for (gsize i = 0; i < G_N_ELEMENTS(colors); i++) {
        fill(image, whole, colors[i]);
        add_noise(image, 4);
        g_assert_true(vs_image_is_blank(image));
        assert_whole(image);
    }
    fill(image, (VsBox){WIDTH - 4, HEIGHT - 4, 4, 4}, 0x808080);
    g_assert_false(vs_image_is_blank(image));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/field-of-view/circles", test_circles);
    g_test_add_func("/field-of-view/overlays-in-border", test_overlays_in_border);
    g_test_add_func("/field-of-view/tinted-edge", test_tinted_edge);
    g_test_add_func("/field-of-view/dark-tissue-in-view", test_dark_tissue_in_view);
    g_test_add_func("/field-of-view/bars", test_bars);
    g_test_add_func("/field-of-view/no-border", test_no_border);
    g_test_add_func("/field-of-view/blank", test_blank);
    return g_test_run();
}
