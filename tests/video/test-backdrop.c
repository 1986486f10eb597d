#include "app/video/footage.h"
#include "app/video/frame-text.h"
#include "engine/media/burnt-in-text.h"
#include "engine/media/image-file.h"
#include "tests/support/support.h"
#include "tests/video/films.h"

#include <glob.h>

static const VsSize size = {320, 180};

static GPtrArray *new_samples(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)vs_image_unref);
}

static const char *box_text(VsBox box)
{
    return text_of("%dx%d at %d,%d", box.width, box.height, box.x, box.y);
}

static gboolean holds(VsBox outer, VsBox inner)
{
    return outer.x <= inner.x && outer.x + outer.width >= inner.x + inner.width &&
           outer.y <= inner.y && outer.y + outer.height >= inner.y + inner.height;
}

/* With `moves` 0, the camera is still. */
static void check_text(int moves, int dot, guint32 color)
{
    g_autoptr(GPtrArray) samples = new_samples();
    g_auto(VsBackdrop) backdrop = {0};
    VsBox letters = {0};

    g_test_message("moves %d, dots of %d, #%06x", moves, dot, color);
    for (int i = 0; i < VS_BACKDROP_SAMPLES; i++) {
        g_ptr_array_add(samples, tissue(size, i * moves));
        if (dot > 0)
            letters = write_letters(samples->pdata[i], 60, 120, dot, color);
    }
    g_assert_true(vs_backdrop_find(&backdrop, samples, size, NULL));
    g_assert_cmpuint(backdrop.text->len, ==, dot > 0);
    g_assert_true(holds(backdrop.picture, (VsBox){0, 0, size.width, size.height}));
    if (dot == 0)
        return;

    VsBox box = g_array_index(backdrop.text, VsBox, 0);

    g_assert_true(holds(box, letters));
    g_assert_cmpint(box.width, <=, letters.width + 8 * letters.height);
    g_assert_cmpint(box.height, <=, 3L * letters.height);
}

static void test_text(void)
{
    for (int moves = 0; moves <= 1; moves++) {
        check_text(moves, 0, 0);
        check_text(moves, 1, 0xffffff);
        check_text(moves, 3, 0x00ff00);
        check_text(moves, 2, 0x000000);
    }
}

static void test_nothing_is_left(void)
{
    g_autoptr(VsImage) plain = tissue(size, 1), lettered = tissue(size, 1),
                       untouched = tissue(size, 1);
    g_autoptr(GArray) boxes = g_array_new(FALSE, FALSE, sizeof(VsBox));
    VsBox corner = write_letters(lettered, 0, 0, 2, 0xffffff);

    g_array_append_val(boxes, corner);
    vs_text_paint_out(plain, boxes);
    vs_text_paint_out(lettered, boxes);
    g_assert_cmpfloat(mean_difference(plain, lettered, NULL), ==, 0);
    g_assert_cmpfloat(mean_difference(plain, untouched, &(VsBox){0, 14, 320, 166}), ==, 0);
}

static void test_bars(void)
{
    g_autoptr(GPtrArray) samples = new_samples();
    g_auto(VsBackdrop) backdrop = {0};
    VsBox picture = {50, 0, 230, 160};

    for (int i = 0; i < 9; i++) {
        VsImage *frame = tissue(size, i);

        fill(frame, (VsBox){0, 0, 50, 180}, 0x101010);
        fill(frame, (VsBox){280, 0, 40, 180}, 0x101010);
        fill(frame, (VsBox){0, 160, 320, 20}, 0x101010);
        /* A dark view now and then is no bar. */
        if (i % 2 == 0)
            fill(frame, (VsBox){0, 0, 320, 40}, 0x101010);
        write_letters(frame, 2, 20, 1, 0xffffff);
        g_ptr_array_add(samples, frame);
    }
    g_assert_true(vs_backdrop_find(&backdrop, samples, size, NULL));
    g_assert_cmpstr(box_text(backdrop.picture), ==, box_text(picture));
}

static void test_folder_of_frames(void)
{
    VsBox letters = {0};

    put_file("frames/.keep", "", 0);
    for (int i = 0; i < 8; i++) {
        g_autoptr(VsImage) frame = tissue(size, i);

        if (i % 2 == 0)
            letters = write_letters(frame, 20, 10, 2, 0xffffff);
        g_assert_true(vs_image_write(frame, text_of("frames/%d_%d.png", i % 2, i), NULL));
    }

    g_autoptr(VsDataset) dataset = vs_dataset_scan("frames", NULL, NULL, NULL);
    g_autoptr(VsFrameText) text = vs_frame_text_find(dataset->frames, NULL);

    vs_frames_avoid_text(dataset->frames, NULL);
    for (guint i = 0; i < dataset->frames->len; i++) {
        const VsFrame *frame = dataset->frames->pdata[i];
        g_autoptr(VsImage) masked = vs_frame_text_read_masked(text, frame, NULL);
        double change = mean_difference(masked, picture_at(frame->image_path), &letters);

        if (frame->name[0] == '0') {
            g_assert_cmpfloat(change, >, 30);
            g_assert_cmpint(frame->view.y, >=, letters.y + letters.height);
            g_assert_cmpint(frame->view.width, ==, size.width);
        } else {
            g_assert_cmpfloat(change, ==, 0);
            g_assert_cmpint(frame->view.height, ==, size.height);
        }
    }
}

/* Each frame stands for a video whose camera never moves. With -m thorough, all are tried. */
static void test_real_anatomy(void)
{
    g_autofree char *folder = vs_test_shared_path("data/endoscapes");
    gsize step = g_test_thorough() ? 1 : 8, tried = 0, marked = 0;
    glob_t found;

    if (!folder)
        return;
    g_assert_cmpint(glob(text_of("%s/*_seg/*.jpg", folder), 0, NULL, &found), ==, 0);
    for (gsize i = 0; i < found.gl_pathc; i += step) {
        /* That recorder writes its maker's name in a corner. */
        if (strstr(found.gl_pathv[i], "/43_"))
            continue;

        g_autoptr(VsImage) frame = vs_image_read(found.gl_pathv[i], NULL);
        g_autoptr(GArray) boxes = vs_text_find(frame, NULL);

        tried++;
        marked += boxes->len > 0;
    }
    globfree(&found);
    g_test_message("%zu of %zu frames have a box", marked, tried);
    g_assert_cmpuint(marked * 50, <=, tried);
}

static void test_real_videos(void)
{
    g_autofree char *folder = vs_test_shared_path("data/video");

    if (!folder)
        return;

    g_autoptr(VsFootage) footage = vs_footage_read(folder, NULL, NULL);
    const VsClip *laparoscopy = footage->clips->pdata[0], *robotic = footage->clips->pdata[1];

    g_assert_cmpuint(laparoscopy->video->frames, ==, 10);
    g_assert_cmpuint(robotic->video->frames, ==, 20);
    g_assert_cmpuint(laparoscopy->backdrop.text->len + robotic->backdrop.text->len, ==, 0);
    /* A picture of 1280x1024 lies in the middle, with a thin dark rim of its own. */
    g_assert_true(holds((VsBox){320, 28, 1280, 1024}, robotic->backdrop.picture));
    g_assert_true(holds(robotic->backdrop.picture, (VsBox){332, 40, 1256, 1000}));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test("/backdrop/text", test_text);
    add_test("/backdrop/nothing-is-left", test_nothing_is_left);
    add_test("/backdrop/bars", test_bars);
    add_test("/backdrop/folder-of-frames", test_folder_of_frames);
    g_test_add_func("/backdrop/real-anatomy", test_real_anatomy);
    g_test_add_func("/backdrop/real-videos", test_real_videos);
    return g_test_run();
}
