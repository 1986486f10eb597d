/* A mask's runs, as rings and as a PNG, give exactly its pixels. */
#include "app/export/outline.h"
#include "engine/base/file.h"
#include "tests/support/support.h"

/* The crossing rule, for any polygon. */
static gboolean encloses(const GArray *ring, double x, double y)
{
    gboolean inside = FALSE;

    for (guint i = 0; i < ring->len; i++) {
        const VsVertex a = g_array_index(ring, VsVertex, i);
        const VsVertex b = g_array_index(ring, VsVertex, (i + 1) % ring->len);

        if ((a.y > y) != (b.y > y) && x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
            inside = !inside;
    }
    return inside;
}

typedef struct {
    const VsMask *mask;
    VsMask *covers;
    guint rings;
} Check;

static void check_ring(guint32 value, const GArray *ring, gpointer data)
{
    Check *check = data;
    const VsMask *mask = check->mask;

    check->rings++;
    g_assert_cmpuint(ring->len, >=, 4);
    for (guint i = 0; i < ring->len; i++) {
        const VsVertex vertex = g_array_index(ring, VsVertex, i);

        g_assert_cmpuint(mask->values[(int)vertex.y * mask->width + (int)vertex.x], ==, value);
    }
    for (int y = 0, i = 0; y < mask->height; y++) {
        for (int x = 0; x < mask->width; x++, i++) {
            if (encloses(ring, x + 0.5, y + 0.5)) {
                g_assert_cmpuint(mask->values[i], ==, value);
                check->covers->values[i]++;
            }
        }
    }
}

/* Of values from 0 to 2. */
static VsLegendMask read_runs(VsMask *mask)
{
    VsClass classes[] = {{.value = 0}, {.value = 1}, {.value = 2}};
    VsLegendEntry entries[] = {{.class = classes}, {.class = classes + 1}, {.class = classes + 2}};
    VsLegendMask runs = {0};

    g_assert_true(vs_legend_read(&(VsLegend){entries, 3, NULL}, mask, &runs, NULL));
    return runs;
}

static guint count_exact_rings(VsMask *mask)
{
    g_auto(VsLegendMask) runs = read_runs(mask);
    g_autoptr(VsMask) covers = vs_mask_new(mask->width, mask->height, NULL);
    Check check = {mask, covers, 0};

    g_assert_true(vs_mask_outline(&runs, check_ring, &check, NULL));
    for (int i = 0; i < mask->width * mask->height; i++)
        g_assert_cmpuint(covers->values[i], ==, 1);
    return check.rings;
}

static void test_holes_join_their_region(void)
{
    static const char picture[] = "1111111"
                                  "1000101"
                                  "1010111"
                                  "1000101"
                                  "1111111";
    g_autoptr(VsMask) mask = vs_mask_new(7, 5, NULL);

    for (gsize i = 0; picture[i]; i++)
        mask->values[i] = picture[i] - '0';
    g_assert_cmpuint(count_exact_rings(mask), ==, 5);
}

static void test_random_masks(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int trial = 0; trial < 500; trial++) {
        const int width = g_rand_int_range(random, 1, 20), height = g_rand_int_range(random, 1, 20);
        const double speckle = g_rand_double(random);
        g_autoptr(VsMask) mask = vs_mask_new(width, height, NULL);

        for (int i = 0; i < width * height; i++)
            mask->values[i] = g_rand_double(random) < speckle ? g_rand_int_range(random, 0, 3) : 0;
        count_exact_rings(mask);
    }
}

/* Row y has a run of y + 1 pixels, so every length of match occurs. libpng reads it. */
static void test_runs_as_png(void)
{
    static const guint32 values[][3] = {
        {0, 143, 255}, {1, 256, 65535}, {0x0000ff, 0x909090, 0xff8f01}};
    g_autofree char *path = g_build_filename(vs_test_folder(), "mask.png", NULL);
    g_autoptr(VsMask) mask = vs_mask_new(530, 529, NULL);

    for (int i = 0; i < 530 * 529; i++)
        mask->values[i] = i % 530 <= i / 530 ? 2 : i / 530 % 2;

    g_auto(VsLegendMask) runs = read_runs(mask);

    for (int size = 1; size <= 3; size++) {
        const VsRaster layout = {
            .size = {530, 529}, .channels = size == 3 ? 3 : 1, .sample_size = size == 2 ? 2 : 1};
        g_autoptr(GBytes) png = vs_png_from_runs(&layout, runs.runs, values[size - 1], TRUE);

        g_assert_true(
            vs_file_write(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png), NULL));

        g_autoptr(VsMask) copy = vs_mask_read(path, NULL, NULL);

        g_assert_nonnull(copy);
        for (int i = 0; i < 530 * 529; i++)
            g_assert_cmpuint(copy->values[i], ==, values[size - 1][mask->values[i]]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/outline/holes-join-their-region", test_holes_join_their_region);
    g_test_add_func("/outline/random-masks", test_random_masks);
    g_test_add_func("/runs/as-png", test_runs_as_png);
    return g_test_run();
}
